// Bundles the report's script and style, with the licences of the libraries in it, beside the code that inlines them.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const SHIMS = "./src/browser/node-shims.ts";

/** zod's translations of its messages would be a third of the page. */
const englishOnly = {
  name: "english-only",
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "" })),
};

const { outputFiles, metafile } = await build({
  entryPoints: ["src/browser/main.ts", "src/browser/report.css"],
  outdir: "unwritten",
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  legalComments: "none",
  target: "es2023",
  plugins: [englishOnly],
  alias: { "node:fs": SHIMS, "node:timers/promises": SHIMS },
  define: {
    "import.meta.url": '"file:///"',
    FLOW_WASM_BASE64: JSON.stringify(readFileSync("../numerics/src/flow.wasm", "base64")),
  },
});

function licenceOf(folder) {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : license}`;
}

const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
const libraries = new Set(bundled.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const textOf = (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text;
const assets = {
  script: textOf(".js"),
  style: textOf(".css"),
  licences: [...libraries].sort().map(licenceOf).join("\n\n\n"),
};
writeFileSync("src/report/report-assets.json", JSON.stringify(assets));

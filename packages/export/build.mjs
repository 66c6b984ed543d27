// Bundles the report's script and style, with the licences of the libraries in it, beside the code that inlines them.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { leanZod, licencesIn } from "../../scripts/third-party.mjs";

const SHIMS = "./src/browser/node-shims.ts";

const { outputFiles, metafile } = await build({
  entryPoints: ["src/browser/main.ts", "src/browser/report.css"],
  outdir: "unwritten",
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  legalComments: "none",
  target: "es2023",
  plugins: [leanZod],
  alias: { "node:fs": SHIMS, "node:timers/promises": SHIMS },
  define: {
    "import.meta.url": '"file:///"',
    FLOW_WASM_BASE64: JSON.stringify(readFileSync("../numerics/src/flow.wasm", "base64")),
  },
});

const textOf = (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text;
const assets = {
  script: textOf(".js"),
  style: textOf(".css"),
  licences: licencesIn(metafile),
};
writeFileSync("src/report/report-assets.json", JSON.stringify(assets));

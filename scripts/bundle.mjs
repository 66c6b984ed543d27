// Bundles the library, the CLI and the worker into a flat dist/, beside the WebAssembly modules.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = {
  index: "packages/cli/src/library.ts",
  cli: "packages/cli/src/cli.ts",
  worker: "packages/pipeline/src/worker.ts",
};

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys({ ...dependencies, ...peerDependencies }),
});
for (const file of readdirSync("packages/numerics/src").filter((name) => name.endsWith(".wasm"))) {
  copyFileSync(`packages/numerics/src/${file}`, `dist/${file}`);
}
copyFileSync("packages/export/src/report/report-assets.json", "dist/report-assets.json");
copyFileSync("packages/export/result.schema.json", "dist/result.schema.json");

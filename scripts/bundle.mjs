// Bundles the library, for Node and for browsers, and the command into a flat dist/. Rolldown looks through a
// package's index to the files that are used, so a command loads only its own code; esbuild would load all of each.
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { resolve } from "node:path";
import { build } from "rolldown";
import { esmExternalRequirePlugin } from "rolldown/plugins";
import { optionNames } from "./option-names.mjs";
import { licencesOf } from "./third-party.mjs";

const { version, dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** The library's callers get graphs and observables of their own install. */
const SHARED_WITH_CALLERS = ["graphology", "rxjs"];

/**
 * Large, and loaded only by the feature that needs them. The builds hold copies of all other packages: finding their
 * hundreds of files takes longer than a small search, and a caller's bundler need not understand their CommonJS.
 */
const LOADED_ON_DEMAND = [
  ...["@observablehq/plot", "@viz-js/viz", "bullmq", "d3-force", "h5wasm", "hyparquet", "hyparquet-compressors"],
  ...["ioredis", "linkedom", ...Object.keys(peerDependencies)],
].filter((name) => name in dependencies || name in peerDependencies);

const BUILTINS = builtinModules.flatMap((name) => [name, `node:${name}`]);
// Under the "node" condition packages offer CommonJS, from which nothing unused can be dropped.
const FOR_NODE = {
  platform: "neutral",
  resolve: { mainFields: ["module", "main"], conditionNames: ["es2015", "module", "default"] },
};
/** Every start parses this code, so it has no comments or spaces. Names stay, for stack traces. */
const COMPACT = { minify: { compress: false, mangle: false }, comments: { legal: false, jsdoc: false } };

/**
 * These files of the command share a chunk with all that they import and no earlier ones do. Left alone, a search would load
 * a hundred small chunks, and finding them takes longer than parsing the few lines that it does not need.
 */
const CHUNK_HEADS = { start: ["program.ts", "exit-codes.ts"], input: ["input.ts"], search: ["search.ts"] };
const groups = Object.entries(CHUNK_HEADS).map(([name, files]) => ({
  name,
  test: (id) => files.some((file) => resolve(id) === resolve("packages/cli/src", file)),
}));

const among = (packages) => packages.map((name) => new RegExp(`^${name}(/|$)`));

function failOnWarning(level, log, handle) {
  handle(level === "warn" && log.code === "UNRESOLVED_IMPORT" ? "error" : level, log);
}

function bundle(name, entry, { external, ...options }, output) {
  const files = { dir: "dist", entryFileNames: `${name}.js`, chunkFileNames: `${name}-[name]-[hash].js` };
  const checks = { pluginTimings: false };
  return build({
    input: entry,
    external: among(external),
    checks,
    onLog: failOnWarning,
    ...options,
    output: { ...files, ...output },
  });
}

/** Puts, in the place of each file, a module that exports the given constants. */
function replaceModules(constantsByFile) {
  const declare = ([name, value]) => `export const ${name} = ${JSON.stringify(value)};`;
  const modules = new Map(Object.entries(constantsByFile).map(([file, constants]) => [resolve(file), constants]));
  return {
    name: "replace-modules",
    load: (id) => (modules.has(id) ? Object.entries(modules.get(id)).map(declare).join("\n") : null),
  };
}

const bundleThread = (wording) =>
  bundle(
    "thread",
    "packages/runtime-node/src/threads/thread.ts",
    { ...FOR_NODE, plugins: wording, external: [...LOADED_ON_DEMAND, ...BUILTINS], write: false },
    // A thread is one text, and is given `require` alone.
    { ...COMPACT, format: "cjs", codeSplitting: false, dynamicImportInCjs: false },
  );
const [thread, libraryThread] = await Promise.all([[], [optionNames]].map(bundleThread));
const release = `${version}+${createHash("sha256").update(thread.output[0].code).digest("hex").slice(0, 12)}`;
const plugins = ({ output }) => [
  esmExternalRequirePlugin({ external: BUILTINS }),
  replaceModules({
    "packages/runtime-node/src/build.ts": { VERSION: version, RELEASE: release },
    "packages/runtime-node/src/threads/script.ts": { THREAD_SCRIPT: output[0].code },
  }),
];

rmSync("dist", { recursive: true, force: true });
const library = "packages/causeflow/src/index.ts";
const external = [...LOADED_ON_DEMAND, ...SHARED_WITH_CALLERS];
const builds = await Promise.all([
  bundle("index", library, { ...FOR_NODE, plugins: [...plugins(libraryThread), optionNames], external }),
  bundle(
    "cli",
    "packages/cli/src/cli.ts",
    { ...FOR_NODE, plugins: plugins(thread), external: LOADED_ON_DEMAND },
    { ...COMPACT, codeSplitting: { groups } },
  ),
  bundle("browser", library, { platform: "browser", plugins: [optionNames], external }),
]);
const bundled = [thread, ...builds].flatMap(({ output }) => output.flatMap(({ moduleIds = [] }) => moduleIds));
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", `${licencesOf(bundled)}\n`);
copyFileSync("packages/core/result.schema.json", "dist/result.schema.json");
chmodSync("dist/cli.js", 0o755);

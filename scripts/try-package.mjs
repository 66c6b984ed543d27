// Installs the package in an empty folder as a user would, from `npm pack` and from git, and uses it there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const STRICT = ["--strict", "--module", "nodenext", "--target", "es2022", "--skipLibCheck", "false"];

const SOURCES = {
  tarball(folder) {
    execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { stdio: "inherit" });
    return `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`;
  },
  /** This installs what is committed, and builds it. */
  git: () => `git+${pathToFileURL(resolve("."))}`,
};

function use(folder) {
  const run = (command, ...args) =>
    execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  const causeflow = (...args) => run("npx", "--no", "causeflow", ...args);
  causeflow("simulate", "--variables", "5", "-o", "data.csv", "--truth", "truth.json");
  causeflow(
    "discover",
    "data.csv",
    "--workers",
    "2",
    ...["json", "svg", "html", "gexf"].flatMap((kind) => ["-o", `graph.${kind}`]),
  );
  assert(JSON.parse(causeflow("compare", "graph.json", "truth.json", "--format", "json")).links.f1 > 0.7);

  copyFileSync("test/package/consumer.mts", join(folder, "consumer.mts"));
  execFileSync(resolve("node_modules/.bin/tsc"), [...STRICT, "consumer.mts"], { cwd: folder, stdio: "inherit" });
  run("node", "consumer.mjs");
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES);
for (const source of wanted) {
  const folder = mkdtempSync(join(tmpdir(), "causeflow-package-"));
  try {
    writeFileSync(join(folder, "package.json"), "{}");
    const install = ["install", "--no-audit", "--no-fund", SOURCES[source](folder)];
    execFileSync("npm", install, { cwd: folder, stdio: "inherit" });
    use(folder);
    console.log(`Installed from ${source}: the CLI runs, and the library imports with its types.`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

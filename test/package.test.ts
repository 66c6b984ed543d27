// What can be told of the package without installing it. `npm run test:package` installs it.
import { spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox, outcomeOf, ROOT } from "./sandbox.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** What a command loads: its bytes in dist/, and the other packages. */
async function loadedBy(box, ...args) {
  const hooks = `import { appendFileSync } from "node:fs";
    export const load = (url, context, next) => (appendFileSync("loaded.txt", url + "\\n"), next(url, context));`;
  box.write("hooks.mjs", hooks);
  box.write("loaded.txt", "");
  box.write("register.mjs", 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);');
  expect(await box.node("--import", "./register.mjs", ...args)).toMatchObject({ code: 0 });
  const files = box
    .read("loaded.txt")
    .split("\n")
    .filter((url) => url.startsWith("file:"));
  const packageOf = (url) =>
    /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url.replace(pathToFileURL(ROOT).href, ""))?.[1];
  return {
    bytes: files.filter((url) => !packageOf(url)).reduce((sum, url) => sum + statSync(new URL(url)).size, 0),
    packages: [...new Set(files.flatMap((url) => packageOf(url) ?? []))].sort(),
  };
}

test("the declarations pass a strict check with no types but the dependencies' own", async () => {
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "false", "--module", "nodenext"];
  const tsc = spawn(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, "test/package/consumer.mts"], {
    cwd: ROOT,
  });
  expect(await outcomeOf(tsc)).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("a start loads only what it needs, and the library takes graphology and rxjs from the caller", async () => {
  const box = createSandbox();
  onTestFinished(box.remove);
  await box.causeflow("simulate", "--variables", "3", "--rows", "50", "-o", "table.csv");
  box.write("program.mjs", 'import "causeflow";');
  const help = await loadedBy(box, join(ROOT, "dist/cli.js"), "--help");
  const run = await loadedBy(box, join(ROOT, "dist/cli.js"), "discover", "table.csv", "--workers", "1");
  const library = await loadedBy(box, "program.mjs");
  expect([help.packages, run.packages, library.packages]).toEqual([[], [], ["graphology", "rxjs"]]);
  expect(help.bytes).toBeLessThan(300_000);
  // The verdict's weights are an eighth of this.
  expect(run.bytes).toBeLessThan(2_300_000);
});

test("the packages that are copied into dist/ keep their licences", () => {
  expect(read("dist/THIRD-PARTY-LICENCES.txt")).toMatch(/^commander\n.*^rxjs\n.*Apache.*^zod\n.*MIT/ms);
});

// An empty folder in which the built package appears to be installed.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CLI = join(ROOT, "dist/cli.js");

/** Collects what a process prints, and resolves when it has ended. */
export async function outcomeOf(child) {
  const closed = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
  return { stdout, stderr, code };
}

export function createSandbox() {
  const folder = mkdtempSync(join(tmpdir(), "causeflow-test-"));
  const path = (name) => join(folder, name);
  const bin = path("node_modules/.bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(ROOT, path("node_modules/causeflow"), "junction");
  for (const name of ["graphology", "graphology-dag", "rxjs"]) {
    symlinkSync(join(ROOT, "node_modules", name), path(`node_modules/${name}`), "junction");
  }
  writeFileSync(join(bin, "causeflow"), `#!/bin/sh\nexec node "${CLI}" "$@"\n`, { mode: 0o755 });
  // The real npx takes longer to start than most commands take to run. scripts/try-package.mjs uses the real one.
  writeFileSync(join(bin, "npx"), '#!/bin/sh\nexec "$@"\n', { mode: 0o755 });

  const { CAUSEFLOW_REDIS, ...inherited } = process.env;
  const options = { cwd: folder, env: { ...inherited, PATH: bin + delimiter + process.env.PATH }, timeout: 100_000 };
  const start = (...args) => spawn(process.execPath, [CLI, ...args], options);
  return {
    path,
    start,
    causeflow: (...args) => outcomeOf(start(...args)),
    node: (...args) => outcomeOf(spawn(process.execPath, args, options)),
    shell: (script) => outcomeOf(spawn("sh", ["-euc", script], options)),
    read: (name) => readFileSync(path(name), "utf8"),
    write: (name, content) => writeFileSync(path(name), content),
    has: (name) => existsSync(path(name)),
    remove: () => rmSync(folder, { recursive: true }),
  };
}

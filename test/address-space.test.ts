// Under `ulimit -v`, as batch queues set it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const cwd = fileURLToPath(new URL("../dist", import.meta.url));
const shell = (script) => spawnSync("bash", ["-c", script, process.execPath], { cwd, encoding: "utf8" });
const CAP = "ulimit -v 8000000";

test.runIf(process.platform === "linux")("the command gives the same graph, with threads and from a pipe", () => {
  const discover = '"$0" cli.js discover <("$0" cli.js simulate --variables 4 --rows 200) --format json';
  const [free, capped] = [shell(`${discover} --workers 1`), shell(`${CAP}; ${discover} --workers 2`)];
  expect(capped.status, capped.stderr).toBe(0);
  expect(capped.stdout).toBe(free.stdout);
  expect(shell(`${CAP}; "$0" cli.js discover absent.csv`).status).toBe(2);
});

test.runIf(process.platform === "linux")("the library names the flags that Node needs, and works with them", () => {
  const program = `-e 'import("./index.js").then((c) => c.discover(c.simulate({ variables: 3, rows: 100 }).columns))'`;
  const [flags] = /--disable-wasm\S+ \S+\d/.exec(shell(`${CAP}; "$0" ${program}`).stderr);
  expect(shell(`${CAP}; "$0" ${flags} ${program}`)).toMatchObject({ status: 0, stderr: "" });
});

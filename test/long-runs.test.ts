// What only a real process can show: surviving kill -9, and ending by itself.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

const PRELUDE = `import { discover, discover$, simulate } from "./dist/index.js";
  const { columns } = simulate({ variables: 15, rows: 400 });`;

const node = (script, ...args) =>
  promisify(execFile)(process.execPath, ["--input-type=module", "-e", PRELUDE + script, ...args], { timeout: 100_000 });

test("after kill -9, a run resumes from its checkpoint and gives the same bytes", async () => {
  const folder = mkdtempSync(join(tmpdir(), "causeflow-resume-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = `const [checkpoint, fatalStage] = process.argv.slice(1);
    discover$(columns, { checkpoint, workers: 2, resamples: 2 }).subscribe((event) => {
      if (fatalStage && event.stage === fatalStage && event.done > 0) process.kill(process.pid, "SIGKILL");
      if (event.type === "notice") console.error(event.notice.message);
      if (event.type === "dag") console.log(JSON.stringify(event.graph));
    });`;
  await expect(node(script, folder, "refine")).rejects.toMatchObject({ signal: "SIGKILL" });
  const [resumed, unbroken] = await Promise.all([node(script, folder), node(script)]);
  expect(resumed.stderr).toMatch(/Resuming from a checkpoint of \d\d+ finished tasks/);
  expect(JSON.parse(resumed.stdout).attributes.complete).toBe(true);
  expect(resumed.stdout).toBe(unbroken.stdout);
});

test.each([
  [
    "unsubscribing",
    `const run = discover$(columns, endless).subscribe(({ done, stage }) => { if (stage === "resample" && done) { run.unsubscribe(); console.log("ended"); } });`,
  ],
  [
    "aborting",
    `await discover(columns, { ...endless, signal: AbortSignal.timeout(500) }).catch(() => console.log("ended"));`,
  ],
  ["the time limit", `await discover(columns, { ...endless, timeLimit: 0.5 }); console.log("ended");`],
])("no thread or timer keeps the process alive after %s", async (_, script) => {
  const { stdout, stderr } = await node(`const endless = { workers: 2, resamples: 10000, timeLimit: 3600 }; ${script}`);
  expect([stdout, stderr]).toEqual(["ended\n", ""]);
});

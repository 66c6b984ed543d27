// Time and memory of the whole command as tables grow, and its start-up.
import { execFileSync } from "node:child_process";
import { createRandom } from "@causeflow/numerics";
import { simulate } from "@causeflow/simulation";
import { printTable } from "../table.js";
import { leastTime, timeCli } from "./timing.js";

const SHAPES: [variables: number, edges: number, rows: number, workers: number][] = [
  [10, 12, 1000, 1],
  [100, 150, 2000, 1],
  [100, 150, 2000, 2],
  [1000, 1000, 500, 2],
  [10, 12, 10_000, 2],
  [10, 12, 100_000, 2],
  [20, 25, 100_000, 2],
];

function sharingOneFactor(variables: number, rows: number): Record<string, Float64Array> {
  const { gaussian } = createRandom(1);
  const factor = Float64Array.from({ length: rows }, gaussian);
  return Object.fromEntries(
    Array.from({ length: variables }, (_, at) => [`v${at}`, factor.map((value) => value + gaussian())]),
  );
}

export default async function benchScale(): Promise<void> {
  const table: (string | number)[][] = [];
  for (const [variables, edges, rows, workers] of SHAPES) {
    const { seconds, megabytes, f1 } = await timeCli(simulate({ variables, edges, rows }), workers, 3);
    table.push([
      [variables, rows].map((count) => count.toLocaleString("en")).join(" x "),
      `${workers}`,
      seconds,
      megabytes.toFixed(0),
      f1,
    ]);
  }
  const hidden = await timeCli({ columns: sharingOneFactor(30, 1000) }, 2, 3);
  table.push(["30 x 1,000, one hidden factor", "2", hidden.seconds, hidden.megabytes.toFixed(0), ""]);
  printTable("The whole command", ["Variables x rows", "Workers", "Seconds", "Peak MB", "Arrow F1"], table);

  const start = (...flags: string[]): Promise<number> => leastTime(15, () => execFileSync(process.execPath, flags));
  printTable(
    "Start-up (ms)",
    ["Bare Node", "`causeflow --help`"],
    [[await start("-e", ""), await start("dist/cli.js", "--help")]],
    0,
  );
}

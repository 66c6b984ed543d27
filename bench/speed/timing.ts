import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { compareGraphs, type Simulation } from "@causeflow/simulation";

export const FOLDER = ".cache/bench";
/** Where `saveTable` leaves its table, for `timeCli` too. */
export const TABLE_FILE = `${FOLDER}/table.csv`;
const REPORT_MEMORY =
  'data:text/javascript,import{writeSync as w}from"node:fs";process.on("exit",()=>w(3,process.resourceUsage().maxRSS+"\\n"))';

/** The least of several runs, in milliseconds. */
export async function leastTime(runs: number, work: () => unknown): Promise<number> {
  let least = Number.POSITIVE_INFINITY;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

export function saveTable(columns: Record<string, ArrayLike<number | string>>): void {
  const values = Object.values(columns);
  const textOf = (cell: number | string): string => (typeof cell === "number" ? cell.toPrecision(7) : cell);
  const lines = Array.from(values[0], (_, row) => values.map((column) => textOf(column[row])).join());
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(TABLE_FILE, `${Object.keys(columns).join()}\n${lines.join("\n")}\n`);
}

export interface CliRun {
  seconds: number;
  megabytes: number;
  /** NaN without a true graph. */
  f1: number;
}

/** The built command on a CSV file, from start to exit: the quickest of `runs`. */
export async function timeCli(
  { columns, truth }: Pick<Simulation, "columns"> & Partial<Simulation>,
  workers: number,
  runs = 1,
  flags: string[] = [],
): Promise<CliRun> {
  saveTable(columns);
  const command = ["dist/cli.js", "discover", TABLE_FILE, "--format", "json", "--workers", `${workers}`];
  let output: (string | null)[] = [];
  const milliseconds = await leastTime(runs, () => {
    const run = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...command, ...flags], {
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (run.status !== 0) throw new Error(run.stderr);
    output = run.output;
  });
  return {
    seconds: milliseconds / 1000,
    megabytes: Number(output[3]?.trim().split("\n").at(-1)) / 1024,
    f1: truth ? compareGraphs(JSON.parse(output[1] ?? ""), truth).arrows.f1 : Number.NaN,
  };
}

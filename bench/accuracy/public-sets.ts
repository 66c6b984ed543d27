// Tables with a known graph that other people measured or simulated. DIR/graphs/NAME holds data.csv.gz, truth.csv and perhaps options.json.
import { existsSync, readFileSync } from "node:fs";
import { type discover, readTable } from "@causeflow/causeflow";

export type Arrow = [source: string, target: string];

export interface PublicSet {
  columns: Record<string, ArrayLike<number>>;
  /** The whole table, where it has text beside the `columns`. */
  data?: Parameters<typeof discover>[0];
  truth: Arrow[];
  options?: Parameters<typeof discover>[1];
}

export const numbered = (name: string, count = 5): string[] =>
  Array.from({ length: count }, (_, at) => `${name}-${at + 1}`);

export async function readPublicSet(data: string, name: string): Promise<PublicSet> {
  const table = await readTable(`${data}/graphs/${name}/data.csv.gz`);
  const lines = readFileSync(`${data}/graphs/${name}/truth.csv`, "utf8").trim().split(/\r?\n/).slice(1);
  const options = `${data}/graphs/${name}/options.json`;
  return {
    columns: Object.fromEntries(table.columns.map(({ name, values }) => [name, values])),
    data: table,
    options: existsSync(options) ? JSON.parse(readFileSync(options, "utf8")) : undefined,
    truth: lines.map((line) => line.split(",").slice(0, 2) as Arrow).filter(([source, target]) => source !== target),
  };
}

/** The arrows that are true, and all of them. A peer's undirected edge, listed both ways, earns what a coin toss would. */
export function countArrows(
  edges: readonly Arrow[],
  truth: readonly Arrow[],
  hasLoops = false,
): [right: number, all: number] {
  const [listed, known] = [edges, truth].map((arrows) => new Set(arrows.map((arrow) => JSON.stringify(arrow))));
  let [right, all] = [0, 0];
  for (const [source, target] of edges) {
    const weight = !hasLoops && listed.has(JSON.stringify([target, source])) ? 0.5 : 1;
    all += weight;
    if (known.has(JSON.stringify([source, target]))) right += weight;
  }
  return [right, all];
}

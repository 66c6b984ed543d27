// Reading the public cause-effect suites, and scoring answers on them.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { PairOptions } from "@causeflow/orientation";
import type { PairResult } from "@causeflow/pipeline";
import { orientPair } from "@causeflow/pipeline";
import Papa from "papaparse";

/** A pair in which x causes y. */
export interface KnownPair {
  x: Float64Array;
  y: Float64Array;
  weight?: number;
}

export type Answer = PairResult & { right: boolean; weight: number };

export const HARD_SUITES = ["tuebingen", "sim", "sim-c", "sim-ln", "sim-g"];
export const EASY_SUITES = ["an", "an-s", "ls", "ls-s", "mn-u"];

function readCsv(path: string): Record<string, string>[] {
  return Papa.parse<Record<string, string>>(readFileSync(path, "utf8"), { header: true, skipEmptyLines: true }).data;
}

/** DATA/pairs/NAME holds a CSV of columns a and b for each pair, and truth.csv with file, cause and weight. */
export function readSuite(data: string, name: string): KnownPair[] {
  const folder = join(data, "pairs", name);
  return readCsv(join(folder, "truth.csv")).map(({ file, cause, weight }) => {
    const rows = readCsv(join(folder, file));
    const [x, y] = [cause, cause === "a" ? "b" : "a"].map((column) =>
      Float64Array.from(rows, (row) => Number(row[column])),
    );
    return { x, y, weight: Number(weight) };
  });
}

export async function answerAll(pairs: KnownPair[], options: PairOptions = {}): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const { x, y, weight = 1 } of pairs) {
    const result = await orientPair(x, y, options);
    // A tie also says "forward", and must not count as right.
    answers.push({
      ...result,
      right: result.direction === "forward" && result.scores.forward !== result.scores.backward,
      weight,
    });
  }
  return answers;
}

/** The weighted share that is right, with every decision forced. */
export function accuracy(answers: Answer[]): number {
  const total = (some: Answer[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  return total(answers.filter(({ right }) => right)) / total(answers);
}

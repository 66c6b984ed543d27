// Tables 1 and 2 of the CAREFL-H paper, by the paper preset.
import { mean } from "@causeflow/numerics";
import type { PairOptions } from "@causeflow/orientation";
import { simulate } from "@causeflow/simulation";
import { printTable } from "../table.js";
import { type Answer, accuracy, answerAll, HARD_SUITES, readSuite } from "./pairs-suites.js";
import type { Section } from "./section.js";

const METHODS = ["carefl-m", "carefl-h"] as const;
const DATA_SETS = 10;

/** Noise and alpha, then as published: both conditional variances, the misleading share, CAREFL-M and CAREFL-H. */
const TABLE_1 = [
  ["gaussian", 0.1, [0.166, 0.455, 0.3, 1, 1]],
  ["gaussian", 0.5, [0.615, 0.709, 0.5, 1, 1]],
  ["gaussian", 1, [0.834, 0.793, 0.7, 1, 1]],
  ["gaussian", 5, [0.99, 0.821, 1, 1, 1]],
  ["gaussian", 10, [0.997, 0.817, 1, 1, 1]],
  ["uniform", 0.1, [0.044, 0.047, 0.3, 0.7, 0.9]],
  ["uniform", 0.5, [0.404, 0.375, 0.9, 0.6, 1]],
  ["uniform", 1, [0.673, 0.566, 1, 0.7, 1]],
  ["uniform", 5, [0.975, 0.681, 1, 0.1, 1]],
  ["uniform", 10, [0.994, 0.677, 1, 0.1, 1]],
] as const;

/** As published, in the order of HARD_SUITES; the misleading shares are from Table 7. */
const TABLE_2 = {
  "carefl-m": [0.73, 0.55, 0.58, 0.84, 0.82],
  "carefl-h": [0.82, 0.8, 0.85, 0.83, 0.79],
  misleading: [0.4, 0.4, 0.46, 0.23, 0.29],
};

/** Appendix N. */
const TUEBINGEN_SETTING: PairOptions = { preset: "paper", subFlows: 10, units: 2 };

const beside = (ours: number, theirs: number): string => `${ours.toFixed(2)} (${theirs.toFixed(2)})`;

function misleadingShare(answers: Answer[]): number {
  return mean(answers.map(({ conditionalVariances: { forward, backward } }) => Number(forward > backward)));
}

async function table1(): Promise<void> {
  const rows: string[][] = [];
  for (const [noise, alpha, published] of TABLE_1) {
    const pairs = Array.from({ length: DATA_SETS }, (_, seed) => {
      const { x, y } = simulate({ model: "lsnm-sine-tanh", rows: 10_000, noise, alpha, seed }).columns;
      return { x, y };
    });
    const answers: Answer[][] = [];
    for (const method of METHODS) answers.push(await answerAll(pairs, { method, preset: "paper", prior: "gaussian" }));
    const variances = (["forward", "backward"] as const).map((side) =>
      mean(answers[0].map(({ conditionalVariances }) => conditionalVariances[side])),
    );
    const ours = [...variances, misleadingShare(answers[0]), ...answers.map(accuracy)];
    rows.push([noise, `${alpha}`, ...ours.map((value, index) => beside(value, published[index]))]);
  }
  const header = ["Noise", "α", "Var(Y given X)", "Var(X given Y)", "Misleading", "CAREFL-M", "CAREFL-H"];
  printTable("CAREFL-H, Table 1: ours (published)", header, rows);
}

async function table2(data: string): Promise<void> {
  const rows: string[][] = [];
  for (const [index, name] of HARD_SUITES.entries()) {
    const pairs = readSuite(data, name);
    const answers: Answer[][] = [];
    for (const method of METHODS) answers.push(await answerAll(pairs, { method, preset: "paper" }));
    const cells = METHODS.map((method, at) => beside(accuracy(answers[at]), TABLE_2[method][index]));
    rows.push([name, beside(misleadingShare(answers[0]), TABLE_2.misleading[index]), ...cells]);
  }
  const tuned = accuracy(await answerAll(readSuite(data, "tuebingen"), TUEBINGEN_SETTING));
  rows.push(["tuebingen, 10 sub-flows of 2 units", "", "", beside(tuned, TABLE_2["carefl-h"][0])]);
  printTable("CAREFL-H, Table 2: ours (published)", ["Suite", "Misleading", "CAREFL-M", "CAREFL-H"], rows);
}

const section: Section = async ({ data }) => {
  await table1();
  if (data) await table2(data);
  else console.log("Table 2 needs the public suites: give --data DIR.\n");
};

export default section;

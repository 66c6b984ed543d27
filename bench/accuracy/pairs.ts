// The default cause-effect test: its accuracy, and whether its confidence can be believed.
import { createRandom, mean } from "@causeflow/numerics";
import { printTable } from "../table.js";
import {
  type Answer,
  accuracy,
  answerAll,
  EASY_SUITES,
  HARD_SUITES,
  type KnownPair,
  readSuite,
} from "./pairs-suites.js";
import { variedPair } from "./pairs-varied.js";
import type { Section } from "./section.js";

/** The defaults and the calibration were chosen on lower numbers. */
const FIRST_PAIR = 100_000;
const VARIED_PAIRS = 800;
const NULL_PAIRS = 100;
const CONFIDENCE_EDGES = [0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1];

const shareRight = (answers: Answer[]): number | string =>
  answers.length > 0 ? mean(answers.map(({ right }) => Number(right))) : "";

function printAccuracy(title: string, groups: Map<string, Answer[]>): void {
  const rows = [...groups].map(([name, answers]) => {
    const decided = answers.filter((answer) => answer.decided);
    return [name, `${answers.length}`, accuracy(answers), decided.length / answers.length, shareRight(decided)];
  });
  printTable(title, ["Pairs", "Count", "Accuracy", "Decided", "Right when decided"], rows);
}

function printReliability(groups: Map<string, Answer[]>): void {
  const rows = CONFIDENCE_EDGES.slice(1).map((high, index) => {
    const low = CONFIDENCE_EDGES[index];
    const cells = [...groups.values()].map((answers) => {
      const within = answers.filter(({ confidence }) => confidence >= low && confidence < high);
      return `${within.filter(({ right }) => right).length} of ${within.length} (${Number(shareRight(within)).toFixed(2)})`;
    });
    return [`${low} to ${high}`, ...cells];
  });
  printTable("Right answers by stated confidence", ["Confidence", ...groups.keys()], rows);
}

async function variedPairs(): Promise<Answer[]> {
  const pairs = Array.from({ length: VARIED_PAIRS }, (_, index) => variedPair(FIRST_PAIR + index));
  const answers = await answerAll(pairs);
  const groups = new Map<string, Answer[]>();
  const add = (name: string, answer: Answer): unknown => groups.set(name, [...(groups.get(name) ?? []), answer]);
  for (const [index, answer] of answers.entries()) add(pairs[index].kind, answer);
  for (const answer of answers.toSorted((a, b) => a.rows - b.rows)) add(`${answer.rows} rows`, answer);
  printAccuracy("Varied simulated pairs", groups.set("all", answers));
  return answers;
}

async function nullPairs(): Promise<void> {
  const random = createRandom(FIRST_PAIR);
  const kinds: Record<string, (x: Float64Array) => KnownPair> = {
    "linear Gaussian": (x) => {
      const slope = random.between(0.3, 3);
      return { x, y: x.map((value) => slope * value + random.gaussian()) };
    },
    "independent, skewed": (x) => ({ x: x.map(Math.exp), y: x.map(random.unit) }),
  };
  const sizes = [50, 200, 1000];
  const rows: (string | number)[][] = [];
  for (const [name, make] of Object.entries(kinds)) {
    const shares: number[] = [];
    for (const length of sizes) {
      const pairs = Array.from({ length: NULL_PAIRS }, () => make(Float64Array.from({ length }, random.gaussian)));
      shares.push(mean((await answerAll(pairs)).map(({ decided }) => Number(decided))));
    }
    rows.push([name, ...shares]);
  }
  printTable("Share decided where no direction can be told", ["Pairs", ...sizes.map((size) => `${size} rows`)], rows);
}

const section: Section = async ({ data }) => {
  const groups = new Map([["Varied simulations", await variedPairs()]]);
  await nullPairs();
  if (data) {
    const suites = new Map<string, Answer[]>();
    for (const name of [...HARD_SUITES, ...EASY_SUITES]) suites.set(name, await answerAll(readSuite(data, name)));
    printAccuracy(`Public suites: mean accuracy ${mean([...suites.values()].map(accuracy)).toFixed(3)}`, suites);
    const of = (names: string[]): Answer[] => names.flatMap((name) => suites.get(name) ?? []);
    groups.set("Tübingen", of(HARD_SUITES.slice(0, 1))).set("Four SIM suites", of(HARD_SUITES.slice(1)));
    groups.set("Five others", of(EASY_SUITES));
  } else console.log("The public suites are left out: give --data DIR.\n");
  printReliability(groups);
};

export default section;

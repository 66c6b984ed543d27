import { InputError, listed } from "@causeflow/core";
import { parseGraph, parseRanking } from "@causeflow/formats";
import { readText } from "@causeflow/runtime-node";
import { compareGraphs, compareRanking, type GraphComparison, type RankingComparison } from "@causeflow/simulation";
import { aligned, figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { EXIT } from "../exit-codes.js";
import { print } from "../terminal.js";

function unmatchedLines({ guess, truth }: GraphComparison["unmatched"], kind: string): (string | false)[] {
  return [
    guess.length > 0 && `Only in the ${kind}: ${listed(guess)}.`,
    truth.length > 0 && `Only in the truth: ${listed(truth)}.`,
  ];
}

async function describeGraph({
  shd,
  differences,
  unmatched,
  lagsCollapsed,
  ...agreements
}: GraphComparison): Promise<string> {
  const parts = Object.entries(differences).map(([kind, count]) => `${count} ${kind}`);
  const scores = Object.entries(agreements).map(([kind, scored]) => {
    const { guessed, actual, correct, precision, recall, f1 } = { correct: undefined, f1: undefined, ...scored };
    const counts = [guessed, actual, correct ?? "-"].map(String);
    return [kind, ...counts, ...[precision, recall, f1].map((share) => share?.toFixed(2) ?? "-")];
  });
  const { arrows, links } = agreements;
  return toText([
    `SHD ${shd}: ${parts.join(", ")}`,
    "",
    ...(await aligned([["", "found", "true", "correct", "precision", "recall", "F1"], ...scores])),
    lagsCollapsed === true && "The truth has no lags, so an arrow at any lag counts, once for each ordered pair.",
    arrows.actual === 0 &&
      links.actual > 0 &&
      "The truth has no arrows, so read the links. If its first column is the cause, title its columns source and target.",
    ...unmatchedLines(unmatched, "graph"),
  ]);
}

async function describeRanking(comparison: RankingComparison): Promise<string> {
  const { ranked, actual, possible, auprc, earlyPrecision, chance, unmatched } = comparison;
  const row = (label: string, score: number): string[] => [label, score.toFixed(3), figure(score / chance)];
  return toText([
    `A ranking of ${ranked} of the ${possible} ordered pairs; ${actual} of all are true.`,
    "",
    ...(await aligned([
      ["", "score", "times chance"],
      row("area under precision-recall", auprc),
      row(`early precision, in the first ${actual}`, earlyPrecision),
    ])),
    ...unmatchedLines(unmatched, "ranking"),
  ]);
}

async function parseFile<Parsed>(path: string, parse: (text: string) => Promise<Parsed>): Promise<Parsed> {
  return parse(await readText(path)).catch((cause) => {
    throw cause instanceof InputError ? new InputError(`${path}: ${cause.message}`, { cause }) : cause;
  });
}

export async function run({ args: [guessPath, truthPath], flags }: Invocation): Promise<number> {
  const guess = await parseFile(guessPath, async (text) => (await parseRanking(text)) ?? parseGraph(text));
  const truth = await parseFile(truthPath, parseGraph);
  const comparison = Array.isArray(guess) ? compareRanking(guess, truth) : compareGraphs(guess, truth);
  if (flags.format === "json") await print(toJson(comparison));
  else await print(await ("auprc" in comparison ? describeRanking(comparison) : describeGraph(comparison)));
  return EXIT.done;
}

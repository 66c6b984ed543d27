import {
  CompleteRows,
  createPause,
  type Dataset,
  type Doubt,
  InputError,
  MIN_ROWS,
  nextTurn,
  parseOptions,
} from "@causeflow/core";
import type { Edge } from "@causeflow/graph";
import { NO_KNOWLEDGE } from "@causeflow/graph";
import type { NumberColumn } from "@causeflow/mechanisms";
import { ranks, standardize } from "@causeflow/numerics";
import type { DirectionSettings, Flow, PairOptions, Verdict } from "@causeflow/orientation";
import { LEAST_ROWS, pairOptions } from "@causeflow/orientation";
import { closeSearch, findCpdag, findSkeleton, orientEdges, refineGraph, searchOf } from "@causeflow/search";
import { discoverOptions, initialState, taskSettingsOf } from "@causeflow/stage";
import { docketOf, edgesOf, likelierWay, measurePairs, tossed, weigh } from "@causeflow/verdict";
import { lastValueFrom } from "rxjs";
import { inCallingThread } from "../runner.js";
import { Scheduler } from "../scheduler.js";
import { conditionalVariance } from "./conditional-variance.js";
import { datasetOf } from "./dataset.js";

export interface PairResult {
  /** "forward" is x -> y. Equal scores, the paper's "no conclusion", give "forward" with confidence 0.5. */
  direction: "forward" | "backward";
  /** 0.5 to 1: how often such an answer proves right, given that one of the two causes the other. */
  confidence: number;
  /** The chances that this arrow is real, and that either is. */
  probability: number;
  linkProbability: number;
  /** True where `probability` is 0.9 or more. */
  decided: boolean;
  /** What counts most against it; empty if it is decided. */
  doubts: Doubt[];
  /** Each direction's score; the lower wins. */
  scores: { forward: number; backward: number };
  /** The kind of model that gave the answer. */
  flow?: Flow;
  /** The rows with both values present, and how many of them were fitted. */
  rows: number;
  rowsUsed: number;
  /** The mean variance of y given x (forward) and of x given y, for standardized columns. */
  conditionalVariances: { forward: number; backward: number };
  /** True if that variance is higher in the chosen direction, which is where likelihood methods go wrong. */
  misleadingVariances: boolean;
}

const SEARCH = [findSkeleton, findCpdag, orientEdges, refineGraph];
/** At this level the pair is linked however faint its dependence is, and the verdict says how likely that link is. */
const ANY_DEPENDENCE = 1;

/** The stages of `discover`, on the spot: the direction test's answer, and the arrow that the verdict gives. */
async function judge(
  dataset: Dataset,
  own: DirectionSettings,
  signal = new AbortController().signal,
): Promise<{ tested: Verdict & { x: number }; arrow: Edge }> {
  const settings = { ...parseOptions(discoverOptions, own), alpha: ANY_DEPENDENCE };
  const nodes = dataset.variables.map(({ name }) => ({ name, column: name, lag: 0 }));
  // Too few rows to test leave the link to be taken as given.
  const links = new CompleteRows(dataset).of([0, 1]).count < MIN_ROWS ? [[0, 1] as const] : undefined;
  const scheduler = new Scheduler(inCallingThread(createPause(signal)), taskSettingsOf(settings), signal);
  const start = initialState({ dataset, nodes, links, knowledge: NO_KNOWLEDGE }, settings, []);
  const searched = await lastValueFrom(scheduler.run(SEARCH, start));
  const [tested] = searchOf(searched).verdicts.values();
  const docket = docketOf(await lastValueFrom(scheduler.run([closeSearch, measurePairs], searched)));
  const weighing = await weigh(docket);
  const [arrow] = edgesOf([likelierWay(docket.cases[0], weighing.chances[0])], weighing);
  return { tested, arrow };
}

/** Whether one column is the other on another scale, which `discover` would set aside as a copy. */
function areCopies([x, y]: Float64Array[]): boolean {
  const [own, other] = [ranks(x), ranks(y)];
  return [other, other.map((rank) => other.length - 1 - rank)].some((each) =>
    own.every((rank, row) => rank === each[row]),
  );
}

function refuseHopeless(columns: Float64Array[]): void {
  const { length } = columns[0];
  if (length < LEAST_ROWS) {
    throw new InputError(`Too few rows: ${length} have both x and y, and a direction needs ${LEAST_ROWS} or more.`);
  }
  const constant = columns.findIndex((column) => column.every((value) => value === column[0]));
  if (constant < 0) return;
  throw new InputError(
    `${"xy"[constant]} is ${columns[constant][0]} in every complete row: a constant has no direction.`,
  );
}

/** Tells whether x causes y ("forward") or y causes x, from rows of both. Rows with a missing value are not fitted. */
export async function orientPair(x: NumberColumn, y: NumberColumn, options?: PairOptions): Promise<PairResult> {
  const { signal, ...settings } = parseOptions(pairOptions, options);
  signal?.throwIfAborted();
  const { dataset, positions, complete } = datasetOf({ x, y });
  refuseHopeless(complete);
  await nextTurn();
  signal?.throwIfAborted();
  const { tested, arrow } = await judge(dataset, settings, signal);
  const { scores, flow, rowsUsed } = tested;
  const {
    confidence,
    probability = 0,
    linkProbability = 0,
    decided,
    doubts = [],
  } = areCopies(complete) ? tossed(arrow.evidence.linkProbability) : arrow.evidence;
  const direction = arrow.source === "y" && scores[0] !== scores[1] ? "backward" : "forward";
  const first = Number(tested.x !== positions[0]);
  const [xs, ys] = complete.map((column) => standardize(column));
  const [forward, backward] = [conditionalVariance(xs, ys), conditionalVariance(ys, xs)];
  return {
    direction,
    confidence,
    probability,
    linkProbability,
    decided,
    doubts,
    scores: { forward: scores[first], backward: scores[1 - first] },
    flow,
    rows: xs.length,
    rowsUsed,
    conditionalVariances: { forward, backward },
    misleadingVariances: direction === "forward" ? forward > backward : backward > forward,
  };
}

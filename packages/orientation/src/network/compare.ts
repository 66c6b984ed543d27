import type { EdgeColumns } from "@causeflow/mechanisms";
import { createTrainer, fitFlow, flowRecipes, type Trainer } from "@causeflow/mechanisms";
import type { DirectionSettings } from "../options.js";
import { confidenceLimit, flowConfidence } from "./confidence.js";
import { scoreHypothesis } from "./hypothesis.js";
import { compareMixtureDirections } from "./mixture.js";
import { inCallersOrder, type Prepared, type PreparedEnd, prepareEdge } from "./prepare.js";

export interface DirectionComparison {
  /** "forward" is x -> y. Equal scores, the paper's "no conclusion", give "forward" with confidence 0.5. */
  direction: "forward" | "backward";
  /** 0.5 to 1: how often such an answer proves right, given that one of the two causes the other. */
  confidence: number;
  /** Each direction's score; the lower wins. */
  scores: { forward: number; backward: number };
  /** The rows that were fitted. */
  rowsUsed: number;
}

interface Verdict {
  /** With the first end as the cause, and with the second. */
  scores: [number, number];
  confidence: number;
  rowsUsed: number;
}

/** Two points always lie on a line. */
export const LEAST_ROWS = 3;

async function judgeByFlows(edge: Prepared, settings: DirectionSettings, train: Trainer): Promise<Verdict> {
  const { first, second } = edge;
  const rowsUsed = edge.order.length;
  // No score can be taken from a single row.
  const heldOut = settings.trainShare === 1 ? 0 : Math.max(2, Math.floor((1 - settings.trainShare) * rowsUsed));
  const experiment = { settings, train, trainRows: rowsUsed - heldOut, testRows: heldOut || rowsUsed };
  const ofFirst = await scoreHypothesis(first, second, experiment);
  const scores: Verdict["scores"] = [
    ofFirst,
    edge.sign === 0 ? ofFirst : await scoreHypothesis(second, first, experiment),
  ];
  const rows = Math.min(experiment.trainRows, experiment.testRows);
  return { scores, confidence: flowConfidence(edge, scores, rows, settings), rowsUsed };
}

/** A mixture takes one cause, so each end first has its own parents' part taken away by an additive flow. */
async function judgeByMixtures(edge: Prepared, settings: DirectionSettings, train: Trainer): Promise<Verdict> {
  const trainRows = edge.order.length;
  const [recipe] = flowRecipes({ ...settings, additiveOnly: true }, trainRows);
  const adjusted = async ({ values, parents }: PreparedEnd): Promise<Float64Array> =>
    parents.length > 0
      ? (await fitFlow({ inputs: parents, effect: values, trainRows }, recipe, train)).residual
      : values;
  const [first, second] = [await adjusted(edge.first), await adjusted(edge.second)];
  const { forward, backward, confidence, rowsUsed } = compareMixtureDirections(first, second, settings);
  return { scores: [forward, backward], confidence, rowsUsed };
}

async function judge(edge: Prepared, settings: DirectionSettings, train: Trainer): Promise<Verdict> {
  const noConclusion: Verdict = { scores: [0, 0], confidence: 0.5, rowsUsed: edge.order.length };
  const isConstant = ({ values }: PreparedEnd): boolean => values.every((value) => value === values[0]);
  if (edge.order.length < LEAST_ROWS || [edge.first, edge.second].some(isConstant)) return noConclusion;
  const verdict = await (settings.method === "anm-mm" ? judgeByMixtures : judgeByFlows)(edge, settings, train);
  if (!verdict.scores.every(Number.isFinite)) return noConclusion;
  return { ...verdict, confidence: Math.min(verdict.confidence, confidenceLimit(edge)) };
}

async function comparePrepared(
  edge: Prepared,
  settings: DirectionSettings,
  pause?: () => Promise<void>,
): Promise<DirectionComparison> {
  const train = await createTrainer(settings.backend, pause);
  const { scores, confidence, rowsUsed } = await judge(edge, settings, train);
  const [forward, backward] = inCallersOrder(edge, ...scores);
  const direction = backward < forward ? "backward" : "forward";
  return { direction, confidence, scores: { forward, backward }, rowsUsed };
}

/** Compares x -> y with y -> x, each end having its known parents as further inputs. */
export function compareDirections(
  columns: EdgeColumns,
  settings: DirectionSettings,
  pause?: () => Promise<void>,
): Promise<DirectionComparison> {
  return comparePrepared(prepareEdge(columns, settings), settings, pause);
}

import { indicatorColumns, pickRows, type RowSet } from "@causeflow/core";
import { rowsNeeded } from "@causeflow/independence";
import { type EdgeColumns, type ModelColumns, ownPart } from "@causeflow/mechanisms";
import { variance } from "@causeflow/numerics";
import { logOddsOf } from "../log-odds.js";
import { type DirectionSettings, shapesNetworks } from "../options.js";
import type { DirectionQuestion, Verdict } from "../question.js";
import { compareDirections } from "./compare.js";

/** Leaving out a few wild rows is not sampling. */
const SAMPLED_BELOW = 0.95;
/** Each level is one more input of every network. */
const MAX_INPUT_LEVELS = 8;

/** The ends as the networks take them. A parent as an input costs twenty times as much as one taken out beforehand. */
function columnsOf(models: ModelColumns, question: DirectionQuestion, rows: RowSet, asInputs: boolean): EdgeColumns {
  const { variables } = models.features.dataset;
  const shared = asInputs ? [] : question.parentsOfY;
  const [x, y] = [question.x, question.y].map((end) => ownPart(models, end, shared, rows));
  if (!asInputs) return { x, y };
  const inputsOf = (parents: readonly number[]): Float64Array[] =>
    parents
      .flatMap((parent) => {
        const values = pickRows(variables[parent].values, rows);
        if (variables[parent].kind === "continuous") return [values];
        return indicatorColumns(values, MAX_INPUT_LEVELS).map((column) => new Float64Array(column));
      })
      .filter((column) => variance(column) > 0);
  return { x, y, parentsOfX: inputsOf(question.parentsOfX), parentsOfY: inputsOf(question.parentsOfY) };
}

/** An edge's direction by network flows, or by mixtures; null if an end is categorical, and so has no flow. */
export async function judgeByNetworks(
  models: ModelColumns,
  question: DirectionQuestion,
  settings: DirectionSettings,
  pause?: () => Promise<void>,
): Promise<Verdict | null> {
  const { dataset, completeRows } = models.features;
  const { x, y, parentsOfX, parentsOfY } = question;
  if ([x, y].some((end) => dataset.variables[end].kind === "categorical")) return null;
  const rows = completeRows.of([x, y, ...parentsOfX, ...parentsOfY]);
  const parents = parentsOfX.length + parentsOfY.length;
  if (parents > 0 && rows.count < rowsNeeded(parents)) return null;
  const columns = columnsOf(models, question, rows, shapesNetworks(settings));
  const { direction, confidence, scores, rowsUsed } = await compareDirections(columns, settings, pause);
  return {
    // A direction with no confidence still has to win the tie.
    logOdds: (direction === "forward" ? 1 : -1) * Math.max(logOddsOf(confidence), Number.MIN_VALUE),
    scores: [scores.forward, scores.backward],
    flow: settings.method === "anm-mm" ? "mixture" : "network",
    rowsUsed,
    ...(rowsUsed < SAMPLED_BELOW * rows.count && { sampled: true }),
  };
}

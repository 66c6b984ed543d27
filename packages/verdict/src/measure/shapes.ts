// Each end of a pair fitted on the other, by a line, a curve, and a curve with a varying spread.

import { gather, pickRows } from "@causeflow/core";
import { rowsNeeded } from "@causeflow/independence";
import { type ModelColumns, ownPart } from "@causeflow/mechanisms";
import {
  copyScaled,
  mean,
  normalScores,
  orthonormalize,
  Panel,
  projectOff,
  spacingEntropy,
  standardize,
  variance,
  withPanels,
} from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { clarityOf, dependenceOf, sampledRows, sizeMeasure, smoothFeatures, standardOn } from "./dependence.js";

/** In normal scores: narrow enough to follow a bend in the bulk of the rows. */
const CAUSE_BANDWIDTH = 0.7;
/** The fitted spread stays above this share of the usual one. */
const LEAST_SPREAD = 0.25;

/** What an orthonormal basis leaves of a column. */
function residualOf(column: ArrayLike<number>, basis: Panel): Float64Array {
  const left = Panel.of([column]);
  projectOff(left, basis);
  return new Float64Array(left.column(0));
}

function basisOf(line: ArrayLike<number>, features: Panel): Panel {
  const basis = Panel.filled(line.length, 2 + features.columns, 1);
  basis.set(1, line);
  copyScaled(basis.slice(2), features);
  return basis.slice(0, orthonormalize(basis).length);
}

interface End {
  values: Float64Array;
  scores: Float64Array;
}

/** Its measures, the entropies of cause plus noise under the line and the curve, and the last model's dependence. */
function fitWay(cause: End, effect: End): { measures: Measures; entropies: number[]; dependence: number } {
  const features = smoothFeatures(cause.scores, CAUSE_BANDWIDTH);
  const basis = basisOf(cause.values, features);
  const [straight, curved] = [basis.slice(0, 2), basis].map((own) => residualOf(effect.values, own));
  const sizes = curved.map(Math.abs);
  const [usual, unexplained] = [mean(sizes), residualOf(sizes, basisOf(cause.scores, features))];
  const even = curved.map((value, row) => value / Math.max(LEAST_SPREAD * usual, sizes[row] - unexplained[row]) || 0);
  const ranked = residualOf(effect.scores, basisOf(cause.scores, features));
  const [line, curve, scaled, ranks] = [straight, curved, even, ranked].map((noise) =>
    dependenceOf(features, smoothFeatures(standardize(noise))),
  );
  const gain = (before: number, after: number): number =>
    Math.asinh(20 * Math.max(0, Math.log(before / after) - features.columns / sizes.length)) / 2;
  const own = spacingEntropy(cause.values);
  return {
    measures: {
      bend: gain(variance(straight), variance(curved)),
      bendOnRanks: gain(
        variance(residualOf(effect.scores, basisOf(cause.scores, features.slice(0, 0)))),
        variance(ranked),
      ),
      spread: gain(variance(sizes), variance(unexplained)),
      lineDependence: line.clarity,
      curveDependence: curve.clarity,
      curveDependenceSize: sizeMeasure(curve),
      dependence: scaled.clarity,
      dependenceSize: sizeMeasure(scaled),
      rankDependence: ranks.clarity,
    },
    entropies: [straight, curved].map((noise) => own + spacingEntropy(noise)),
    dependence: scaled.size,
  };
}

/** Whether one column goes blank where the other is high or low, as below a detection limit. */
function blanking(own: Float64Array, other: Float64Array): number {
  const rows = sampledRows([other]);
  const blank = normalScores(gather(other, rows)).filter((_, at) => Number.isNaN(own[rows[at]]));
  return blank.length > 0 ? clarityOf(Math.abs(mean(blank)) * Math.sqrt(blank.length)) : 0;
}

export interface ShapeQuestion {
  ends: readonly [number, number];
  /** Taken out of both ends first. */
  given: readonly number[];
}

export interface Shapes extends Entry {
  /** How much the noise depends on the cause, forward and backward. */
  dependence?: number[];
}

export function compareShapes(models: ModelColumns, { ends, given }: ShapeQuestion): Shapes {
  const { completeRows, dataset } = models.features;
  const complete = completeRows.of([...ends, ...given]);
  if (ends.some((end) => models.traitsOf(end).categorical) || complete.count < rowsNeeded(given.length)) return {};
  const parts = ends.map((end) =>
    given.length > 0
      ? ownPart(models, end, given, complete)
      : pickRows(new Float64Array(models.responseOf(end, "log").values), complete),
  );
  const rows = sampledRows(parts);
  const [first, second] = parts.map((part): End => {
    const values = standardOn(part, rows);
    return { values, scores: normalScores(values) };
  });
  const ways = [withPanels(() => fitWay(first, second)), withPanels(() => fitWay(second, first))];
  const [forward, backward] = ways.map(({ measures, entropies }, way) => {
    const [lineLead, curveLead] = entropies.map((own, at) =>
      Math.asinh(30 * Math.max(0, ways[1 - way].entropies[at] - own)),
    );
    const [cause, effect] = [ends[way], ends[1 - way]].map((end) => dataset.variables[end].values);
    return {
      ...measures,
      lineLead,
      curveLead,
      blanking: completeRows.hasGaps(ends[way]) ? blanking(cause, effect) : 0,
    };
  });
  return { forward, backward, dependence: ways.map(({ dependence }) => dependence) };
}

// Each end of a pair fitted on the other, by a line, a curve, and a curve with a varying spread.

import { gather, pickRows } from "@causeflow/core";
import { rowsNeeded } from "@causeflow/independence";
import { type ModelColumns, ownPart } from "@causeflow/mechanisms";
import {
  addProduct,
  copyScaled,
  entropyOf,
  mean,
  momentsOf,
  normalScores,
  orthonormalize,
  Panel,
  projectOff,
  withPanels,
} from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { clarityOf, dependenceOf, sampledRows, sizeMeasure, smoothFeatures, standardOn } from "./dependence.js";

/** In normal scores: narrow enough to follow a bend in the bulk of the rows. */
const CAUSE_BANDWIDTH = 0.7;
/** The fitted spread stays above this share of the usual one. */
const LEAST_SPREAD = 0.25;

/** What an orthonormal basis leaves of a column. */
function residualOf(column: Panel, basis: Panel): Panel {
  const left = Panel.allocate(column.rows, 1);
  copyScaled(left, column);
  projectOff(left, basis);
  return left;
}

function basisOf(line: ArrayLike<number>, features: Panel): Panel {
  const basis = Panel.filled(line.length, 2 + features.columns, 1);
  basis.set(1, line);
  copyScaled(basis.slice(2), features);
  return basis.slice(0, orthonormalize(basis).length);
}

/** A noise's sizes, what the basis leaves of them, and the noise over its fitted size. */
function evenedOut(noise: Panel, basis: Panel): Record<"sizes" | "unexplained" | "even", Panel> {
  const [sizes, even] = [0, 1].map(() => Panel.allocate(noise.rows, 1));
  const [own, size, out] = [noise, sizes, even].map((panel) => panel.column(0));
  for (let row = 0; row < own.length; row++) size[row] = Math.abs(own[row]);
  const unexplained = residualOf(sizes, basis);
  const [least, rest] = [LEAST_SPREAD * momentsOf(sizes).mean, unexplained.column(0)];
  for (let row = 0; row < own.length; row++) out[row] = own[row] / Math.max(least, size[row] - rest[row]) || 0;
  return { sizes, unexplained, even };
}

function noiseFeatures(noise: Panel): Panel {
  const { mean: centre, variance } = momentsOf(noise);
  const scale = 1 / (Math.sqrt(variance) || 1);
  const standard = Panel.filled(noise.rows, 1, -centre * scale);
  addProduct(standard, noise, [scale]);
  return smoothFeatures(standard.column(0));
}

interface End {
  values: Float64Array;
  scores: Float64Array;
}

/** Its measures, the entropies of cause plus noise under the line and the curve, and the last model's dependence. */
function fitWay(cause: End, effect: End): { measures: Measures; entropies: number[]; dependence: number } {
  const features = smoothFeatures(cause.scores, CAUSE_BANDWIDTH);
  const [ofValues, ofScores] = [cause.values, cause.scores].map((line) => basisOf(line, features));
  const [values, scores] = [effect.values, effect.scores].map((column) => Panel.of([column]));
  const [straight, curved] = [ofValues.slice(0, 2), ofValues].map((basis) => residualOf(values, basis));
  const [alongRanks, ranked] = [ofScores.slice(0, 2), ofScores].map((basis) => residualOf(scores, basis));
  const { sizes, unexplained, even } = evenedOut(curved, ofScores);
  const [line, curve, scaled, ranks] = [straight, curved, even, ranked].map((noise) =>
    dependenceOf(features, noiseFeatures(noise)),
  );
  const gain = (before: Panel, after: Panel): number =>
    Math.asinh(
      20 *
        Math.max(
          0,
          Math.log(momentsOf(before).variance / momentsOf(after).variance) - features.columns / features.rows,
        ),
    ) / 2;
  const own = entropyOf(Panel.of([cause.values]));
  return {
    measures: {
      bend: gain(straight, curved),
      bendOnRanks: gain(alongRanks, ranked),
      spread: gain(sizes, unexplained),
      lineDependence: line.clarity,
      curveDependence: curve.clarity,
      curveDependenceSize: sizeMeasure(curve),
      dependence: scaled.clarity,
      dependenceSize: sizeMeasure(scaled),
      rankDependence: ranks.clarity,
    },
    entropies: [straight, curved].map((noise) => own + entropyOf(noise)),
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

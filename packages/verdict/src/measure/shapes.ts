// Each end of a pair fitted on the other, by a line, a curve, and a curve with a varying spread.

import { pickRows } from "@causeflow/core";
import { type FeatureStore, rowsNeeded } from "@causeflow/independence";
import { type ModelColumns, ownPart } from "@causeflow/mechanisms";
import {
  addProduct,
  copyScaled,
  divideRows,
  kink,
  mean,
  momentsOf,
  normalScores,
  orthonormalize,
  Panel,
  projectOff,
  rawShapeGain,
  standardized,
  withPanels,
} from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { clarityOf, dependenceOf, sizeMeasure, smoothFeatures } from "./dependence.js";
import { meanProduct, skewOf, standardOn, thinned, times } from "./rows.js";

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

function basisOf(line: Panel, features: Panel): Panel {
  const basis = Panel.allocate(line.rows, 2 + features.columns);
  basis.slice(0, 1).fill(1);
  copyScaled(basis.slice(1), line);
  copyScaled(basis.slice(2), features);
  return basis.slice(0, orthonormalize(basis).length);
}

/** A noise's sizes, what the basis leaves of them, and the noise over its fitted size. */
function evenedOut(noise: Panel, basis: Panel): Record<"sizes" | "unexplained" | "even", Panel> {
  const [sizes, even] = [0, 1].map(() => Panel.allocate(noise.rows, 1));
  kink(sizes, noise, -1);
  const unexplained = residualOf(sizes, basis);
  copyScaled(even, sizes);
  addProduct(even, unexplained, [-1]);
  divideRows(even, noise, even, LEAST_SPREAD * momentsOf(sizes).mean || 1);
  return { sizes, unexplained, even };
}

interface End {
  values: Panel;
  scores: Panel;
}

/** Its measures, and the dependence under the varying spread. */
function fitWay(cause: End, effect: End): { measures: Measures; dependence: number } {
  const features = smoothFeatures(cause.scores, CAUSE_BANDWIDTH);
  const ofValues = basisOf(cause.values, features);
  // The first of the features is the scores' own line.
  const ofScores = Panel.joined(features.rows, [ofValues.slice(0, 1), features]);
  const { values, scores } = effect;
  const [straight, curved] = [ofValues.slice(0, 2), ofValues].map((basis) => residualOf(values, basis));
  const [alongRanks, ranked] = [ofScores.slice(0, 2), ofScores].map((basis) => residualOf(scores, basis));
  const { sizes, unexplained, even } = evenedOut(curved, ofScores);
  const [line, curve, scaled, ranks] = [straight, curved, even, ranked].map((noise) =>
    dependenceOf(features, standardized(noise)),
  );
  const gain = (before: Panel, after: Panel): number =>
    Math.asinh(
      20 *
        Math.max(
          0,
          Math.log(momentsOf(before).variance / momentsOf(after).variance) - features.columns / features.rows,
        ),
    ) / 2;
  const noise = standardized(even);
  const squares = times(noise, noise);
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
      noiseOrder: Math.asinh((10 * rawShapeGain(curved)) / curved.rows),
      noiseSkew: Math.asinh(Math.abs(skewOf(noise))),
      noiseTails: Math.log(Math.max(1, meanProduct(squares, squares)) / 3),
    },
    dependence: scaled.size,
  };
}

/** Whether one column goes blank where the other is high or low, as below a detection limit. */
function blanking({ completeRows, dataset }: FeatureStore, own: number, other: number): number {
  const rows = thinned(completeRows.of([other]));
  const [ofOwn, ofOther] = [own, other].map((variable) => pickRows(dataset.variables[variable].values, rows));
  const blank = normalScores(ofOther).filter((_, at) => Number.isNaN(ofOwn[at]));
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
  const { completeRows } = models.features;
  const complete = completeRows.of([...ends, ...given]);
  if (ends.some((end) => models.traitsOf(end).categorical) || complete.count < rowsNeeded(given.length)) return {};
  const ways = withPanels(() => {
    const [first, second] = ends.map((end): End => {
      const values =
        given.length > 0
          ? standardOn(ownPart(models, end, given, complete), thinned({ count: complete.count }))
          : standardOn(models.responseOf(end, "log").values, thinned(complete));
      return { values, scores: Panel.of([normalScores(values.column(0))]) };
    });
    return [withPanels(() => fitWay(first, second)), withPanels(() => fitWay(second, first))];
  });
  const [forward, backward] = ways.map(({ measures }, way) => ({
    ...measures,
    blanking: completeRows.hasGaps(ends[way]) ? blanking(models.features, ends[way], ends[1 - way]) : 0,
  }));
  return { forward, backward, dependence: ways.map(({ dependence }) => dependence) };
}

// An affine flow, child = location(parents) + exp(logScale(parents)) x noise, whose two functions are splines. That
// makes each fit a few weighted regressions, far cheaper than training networks.

import { ascending } from "@causeflow/graph";
import { indexFeatures } from "@causeflow/independence";
import {
  addProduct,
  copyScaled,
  dampOutliers,
  exponentiate,
  logSizes,
  momentsOf,
  Panel,
  scaleResiduals,
  scoringTarget,
  shapeGain,
} from "@causeflow/numerics";
import type { InputCost, Regression } from "@causeflow/regression";
import { type Family, LINK_COLUMNS, LocationDesign, scaleDesign } from "./designs.js";
import { misfitOf } from "./misfit.js";

/** Rows further out than this many mean absolute residuals lose weight, and pull the scale no further. */
const OUTLYING = 4;
/** Until a row is this many times further out still, weights are not worth a second set of products. */
const WILD = 1.5;
/** A scale that varies this much changes the weights enough to need more than one pass. */
const STRONG_LOG_SCALE_VARIANCE = 0.3;
const MAX_PASSES = 2;
/** How many times more a term may gain in one pass than in the pass before, beyond what new weights explain. */
const LEEWAY = 1.5;
/** In standard deviations of the fitted mean. */
const LINK_BANDWIDTH = 1;
/** Added to absolute residuals, as a share of their mean, so that a near-zero one cannot dominate in logarithms. */
const LOG_OFFSET = 0.2;
/** The least residual, in the child's standard deviations, that single precision can resolve. */
const LEAST_RESIDUAL = 1e-5;

/** What a model of one variable achieves. */
export interface ModelFit {
  /** The log-likelihood in nats, over that with no parents, less the penalty. */
  gain: number;
  /** The parents that it uses. */
  parents: number[];
  /** See `misfitOf`. */
  misfit: number;
  /** Whether it is linear, with a constant scale. */
  straight: boolean;
  /** What of the penalty a model that kept those parents would be spared. */
  entryCost?: number;
}

export type Curves = Record<"location" | "spread", Float64Array>;

class LocationScaleFit {
  private readonly design: LocationDesign;
  private readonly location: Regression;
  private readonly scale: Regression;
  private readonly fitted: Panel;
  private readonly logScale: Panel;
  /** The residuals divided by the scale. */
  private readonly noise: Panel;
  private readonly scratch: Panel;

  constructor(
    private readonly family: Family,
    private readonly response: Panel,
  ) {
    this.design = new LocationDesign(family);
    this.location = this.design.regression;
    this.scale = scaleDesign(family);
    [this.fitted, this.logScale, this.noise, this.scratch] = [0, 1, 2, 3].map(() => Panel.allocate(response.rows, 1));
  }

  run(ownShapeGain: number): ModelFit {
    const { location, scale, family, response, fitted, noise, logScale } = this;
    this.design.fit(fitted, response, this.inputCost(scale));
    this.addLinkTerms();
    this.startScale();
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const { roots, unevenness } = this.weights();
      location.fit(fitted, response, this.inputCost(scale), roots, LEEWAY * (pass === 0 ? unevenness : 1));
      this.improveScale();
      if (momentsOf(logScale).variance < STRONG_LOG_SCALE_VARIANCE) break;
    }
    this.updateNoise();

    const parents = ascending(new Set([...location.inputs, ...scale.inputs]));
    const misfit = misfitOf(noise, family);
    const straight = location.straight && scale.straight;
    if (parents.length === 0) return { gain: 0, parents, misfit, straight };
    const shrinkage = Math.log(momentsOf(response).variance / momentsOf(noise).variance) / 2 - momentsOf(logScale).mean;
    const ofParents = family.keepParents ? 0 : family.parentCost * parents.length;
    return {
      gain: response.rows * shrinkage + shapeGain(noise) - ownShapeGain - location.cost - scale.cost - ofParents,
      entryCost: ofParents + location.entryCost,
      parents,
      misfit,
      straight,
    };
  }

  /** At each row, on the family's standardized scale. */
  curves(): Curves {
    const { mean, variance } = momentsOf(this.noise);
    const scale = new Float64Array(this.logScale.column(0)).map(Math.exp);
    return {
      location: new Float64Array(this.fitted.column(0)).map((value, row) => value + mean * scale[row]),
      spread: scale.map((value) => value * Math.sqrt(variance)),
    };
  }

  /** The residuals divided by the scale, which live as long as the panels do. */
  get residuals(): Float32Array {
    return this.noise.column(0);
  }

  private inputCost(other: Regression): InputCost {
    return { each: this.family.keepParents ? 0 : this.family.parentCost, paid: other.inputs };
  }

  /** Lets the location and the scale bend with the sum of several parents' effects, as in a saturating response. */
  private addLinkTerms(): void {
    const inputs = [...this.location.inputs];
    if (inputs.length < 2) return;
    this.scratch.fill(-momentsOf(this.fitted).mean);
    addProduct(this.scratch, this.fitted, [1]);
    const features = this.location.add(inputs, [LINK_COLUMNS]);
    indexFeatures(features, this.scratch, LINK_BANDWIDTH);
    copyScaled(this.scale.add(inputs, [LINK_COLUMNS]), features);
  }

  /** Divides the residuals by the scale, and returns their typical and their largest size. */
  private updateNoise(): { typical: number; largest: number } {
    exponentiate(this.noise, this.logScale, -1);
    const { mean, largest } = scaleResiduals(this.noise, this.response, this.fitted);
    return { typical: Math.max(mean, LEAST_RESIDUAL), largest };
  }

  private startScale(): void {
    this.logScale.fill(0);
    const { typical } = this.updateNoise();
    logSizes(this.scratch, this.noise, LOG_OFFSET * typical);
    this.scale.fit(this.logScale, this.scratch, this.inputCost(this.location));
  }

  /** One step under a Laplace law, which heavy tails disturb less than a Gaussian one. */
  private improveScale(): void {
    const { typical } = this.updateNoise();
    scoringTarget(this.scratch, this.logScale, this.noise, typical, OUTLYING);
    this.scale.fit(this.logScale, this.scratch, this.inputCost(this.location));
  }

  /** Their roots, unless all rows weigh the same, and how many times more a term may gain with them than without. */
  private weights(): { roots?: Panel; unevenness: number } {
    const { typical, largest } = this.updateNoise();
    const isWild = largest >= WILD * OUTLYING * typical;
    if (this.scale.inputs.size === 0 && !isWild) return { unevenness: 1 };
    exponentiate(this.scratch, this.logScale, -1);
    dampOutliers(this.scratch, this.noise, OUTLYING * typical);
    const ofTails = momentsOf(this.noise).variance / typical ** 2;
    return {
      roots: this.scratch,
      unevenness: Math.exp(4 * momentsOf(this.logScale).variance) * (isWild ? ofTails : 1),
    };
  }
}

/** Fits a continuous child. Call it, and use `noise` and `curves`, inside `withPanels`. */
export function fitLocationScale(family: Family): ModelFit & { noise: Float32Array; curves(): Curves } {
  const { columns, child, rows, scale } = family;
  const column = columns.responseOf(child, scale);
  const response = Panel.allocate(rows.count, 1);
  response.set(0, column.values, rows.picked);
  const fit = new LocationScaleFit(family, response);
  return { ...fit.run(column.shapeGain(rows)), noise: fit.residuals, curves: () => fit.curves() };
}

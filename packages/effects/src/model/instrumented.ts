// One equation by two-stage least squares, with what the data say of its instruments.

import { gather } from "@causeflow/core";
import type { TwoStage } from "@causeflow/regression";
import { marginOf, startsOf, twoStage } from "@causeflow/regression";
import { Matrix } from "ml-matrix";
import type { Family } from "./family.js";
import type { Remark } from "./remark.js";
import type { Part, StraightFit } from "./straight.js";
import { besideHeld, straightTerms } from "./straight.js";
import type { FamilyQuestion, Input } from "./structure.js";
import { byInput, now, presentAmong } from "./structure.js";

/** Instruments are contradicted if chance would part their answers so far less often than this. */
const AGREEMENT_LEVEL = 0.01;

/** An equation's parents, and then its instruments. */
export function withInstruments(question: FamilyQuestion): FamilyQuestion {
  const instruments = new Set(question.instrumented.flatMap((own) => own.instruments));
  return { ...question, parents: [...question.parents, ...Array.from(instruments, now)] };
}

/** Where the instruments disagree, the slopes' intervals span the answers without each, and those at fault are named. */
function reconciled(fitWith: (kept: number[]) => TwoStage, instruments: number[]): TwoStage & { atFault: number[] } {
  const fit = fitWith(instruments);
  if (fit.agreement >= AGREEMENT_LEVEL) return { ...fit, atFault: [] };
  const others =
    instruments.length > 1 ? instruments.map((left) => fitWith(instruments.filter((kept) => kept !== left))) : [];
  const isSound = ({ agreement, slopes }: TwoStage): boolean =>
    agreement >= AGREEMENT_LEVEL && slopes.every(({ low }) => low > -Infinity);
  const sound = others.filter(isSound);
  const slopes = fit.slopes.map((slope, at) => {
    const all = [slope, ...(sound.length > 0 ? sound : others).map((other) => other.slopes[at])];
    return { ...slope, low: Math.min(...all.map(({ low }) => low)), high: Math.max(...all.map(({ high }) => high)) };
  });
  return {
    ...fit,
    slopes,
    atFault: sound.length > 0 ? instruments.filter((_, at) => isSound(others[at])) : instruments,
  };
}

/** Wide enough for its normal intervals to hold those that the instruments allow, where they have bounds. */
function widened({ coefficients, covariance, slopes }: TwoStage): Matrix {
  const factors = slopes.map(({ low, high }, at) => {
    const reach =
      Math.max(high - coefficients[at], coefficients[at] - low) / marginOf(covariance.get(at, at), Infinity);
    return Number.isFinite(reach) ? Math.max(1, reach) : 1;
  });
  return Matrix.diag(factors).mmul(covariance).mmul(Matrix.diag(factors));
}

/** `family` is that of `withInstruments(question)`. */
export function fitInstrumented(family: Family, question: FamilyQuestion): StraightFit {
  const { child, parents, instrumented } = question;
  const inputs = withInstruments(question).parents;
  const terms = straightTerms(family, inputs.length);
  const {
    sets: [[response], ...columns],
    degrees,
  } = besideHeld(family, [[gather(family.response, family.rows)], ...terms.map((term) => term.columns)]);
  const isOutside = ({ variable, lag }: Input): boolean =>
    lag > 0 || !instrumented.some(({ cause }) => cause === variable);
  const fitWith = (kept: number[]): TwoStage =>
    twoStage(
      response,
      columns.slice(0, parents.length).flat(),
      columns
        .filter((_, at) => (at < parents.length ? isOutside(inputs[at]) : kept.includes(inputs[at].variable)))
        .flat(),
      degrees,
    );
  const fit = reconciled(fitWith, presentAmong(inputs.slice(parents.length)));
  const starts = startsOf(terms);
  const parts = parents.map((parent, position): Part => {
    const { low = 0, high = 0 } = fit.slopes[starts[position]] ?? {};
    return { child, parent, position, term: terms[position], start: starts[position], low, high };
  });
  const remarks = instrumented.flatMap(({ cause, instruments }): Remark[] => {
    const position = parents.findIndex((parent) => byInput(parent, now(cause)) === 0);
    const slopes = fit.slopes.slice(starts[position], starts[position + 1]);
    const unbounded = slopes.some(({ low }) => low === -Infinity);
    const code = unbounded || slopes.some(({ weak }) => weak) ? "weak-instrument" : "instrumented";
    const variables = instruments.filter((instrument) => fit.atFault.includes(instrument));
    return [
      { code, cause, variables: instruments, unbounded },
      ...(variables.length > 0 ? [{ code: "contradicted-instrument" as const, cause, variables }] : []),
    ];
  });
  return { coefficients: fit.coefficients, covariance: widened(fit), parts, remarks };
}

import type { MechanismClusters } from "@causeflow/mixtures";
import { scaleLinear } from "d3-scale";
import { curveMark, type Overlay } from "./scatter.js";

/** Okabe and Ito's palette, which colour-blind readers can tell apart, with its yellow darkened. */
export const COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#a39900"];

/** Each row in the colour of its label, and each mechanism's curve. */
export function mechanismOverlay(labels: ArrayLike<number>, { mechanisms }: MechanismClusters): Overlay {
  return {
    color: (row) => COLORS[labels[row]],
    marks: (_rows, domain) =>
      mechanisms.map(({ curve }, label) =>
        curveMark(
          curve.cause.map((at, step) => [at, curve.effect[step]]),
          domain,
          COLORS[label],
        ),
      ),
  };
}

/** How far each row lies from its own mechanism's curve. */
export function mixtureResiduals(
  cause: Float64Array,
  effect: Float64Array,
  { labels, mechanisms }: MechanismClusters,
): Float64Array {
  const curves = mechanisms.map(({ curve }) => scaleLinear(curve.cause, curve.effect));
  return effect.map((value, row) => value - curves[labels[row]](cause[row]));
}

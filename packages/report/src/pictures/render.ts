// The plotting libraries load only when a picture is asked for.

import type { PictureFormat } from "@causeflow/formats";
import type { MechanismClusters } from "@causeflow/mixtures";
import type { PairOptions } from "@causeflow/orientation";
import type { PairResult } from "@causeflow/pipeline";

/** A column and its name. null, undefined and NaN are missing. */
export interface NamedColumn {
  name: string;
  values: ArrayLike<number | null | undefined>;
  /** What the column was turned into, such as "returns", for the axis to say. */
  transform?: string;
}

/** Draws `orientPair(x.values, y.values, options)`: the model that gave the answer, and its residuals, both ways. */
export async function renderPair(
  x: NamedColumn,
  y: NamedColumn,
  result: PairResult,
  format: PictureFormat,
  options?: PairOptions,
): Promise<string> {
  return (await import("./pair.js")).drawPair(x, y, result, format, options);
}

/** Draws `clusterMechanisms(cause.values, effect.values)`: the rows by label, and each mechanism's curve. */
export async function renderMechanisms(
  cause: NamedColumn,
  effect: NamedColumn,
  result: MechanismClusters,
  format: PictureFormat,
): Promise<string> {
  return (await import("./mechanisms.js")).drawMechanisms(cause, effect, result, format);
}

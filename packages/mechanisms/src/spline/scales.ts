import { fenced, logged, normalScores, type Random } from "@causeflow/numerics";
import { spreadTies } from "../ties.js";

/** The scale on which a family is fitted. On the log scale, only skewed columns change. */
export const SCALES = ["own", "log", "rank"] as const;
export type Scale = (typeof SCALES)[number];

/** The values on a scale, without wild ones. Given `random`, ties are spread, as a density needs. */
export function onScale(values: Float64Array, scale: Scale, random?: Random): Float64Array {
  const warped = scale === "log" ? logged(values) : values;
  const spread = random ? spreadTies(warped, random) : warped;
  return scale === "rank" ? normalScores(spread) : fenced(spread);
}

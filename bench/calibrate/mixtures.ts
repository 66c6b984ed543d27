// The slope from the gap between two mixtures' scores to log odds.
import type { CALIBRATION } from "@causeflow/core";
import { compareMixtureDirections, mixtureSlope } from "@causeflow/orientation";
import { simulate } from "@causeflow/simulation";
import { variedPair } from "../accuracy/pairs-varied.js";
import { likeliest, type Trial } from "./fit.js";

type Slopes = typeof CALIBRATION.mixtures;

const MODELS = ["mixture-f1", "mixture-f2", "mixture-f3", "mixture-f4"] as const;
const ROWS = [30, 60, 100, 200, 500];
const PAIRS = { robust: 240, paper: 30 };

/** A third are mixtures, and the rest ordinary pairs, some of which no method can direct. */
function pairOf(index: number): Record<"x" | "y", Float64Array> {
  if (index % 3 > 0) return variedPair(index);
  const { x, y } = simulate({
    model: MODELS[index % MODELS.length],
    rows: ROWS[index % ROWS.length],
    seed: index,
  }).columns;
  return { x, y };
}

export function fit(): Pick<typeof CALIBRATION, "mixtures"> {
  const cases = (["robust", "paper"] as const).flatMap((preset) =>
    Array.from({ length: PAIRS[preset] }, (_, index): Trial<Slopes> => {
      const { x, y } = pairOf(index);
      const { forward, backward, rowsUsed } = compareMixtureDirections(x, y, { preset, seed: 0 });
      return { logOdds: (slopes) => mixtureSlope(preset, rowsUsed, slopes) * (backward - forward) };
    }),
  );
  return { mixtures: likeliest({ perRow: 0.3, perRootRow: 2, paper: 1 }, cases) };
}

// Among a few rows, a knock-out and a mild knock-down must not count alike.
import { present, remembered } from "@causeflow/core";
import { median } from "@causeflow/numerics";
import type { ExperimentColumns } from "./experiment.js";

/** In standard deviations, for a row whose target is missing or unmoved. */
const LEAST_DOSE = 0.1;

function measureDoses(columns: ExperimentColumns): Float64Array {
  const { codes, namedIn, isControl, variables, isThin } = columns.experiment;
  const targets = isControl.map((): number[] => []);
  for (const [target, levels] of namedIn.entries()) for (const level of levels) targets[level].push(target);
  return codes.map((level, row) => {
    const [target, ...more] = targets[level];
    if (!isThin || target === undefined || more.length > 0 || variables[target].kind === "categorical") return 1;
    const values = columns.adjusted(target);
    return Math.abs(values[row] - median(present(values))) || LEAST_DOSE;
  });
}

/** Each row's weight in its level: where the levels are thin, how far its one named target has moved. */
export const dosesOf = remembered(measureDoses);

import type { Dataset } from "@causeflow/core";
import { recoded } from "@causeflow/core";
import type { Levels } from "@causeflow/stage";
import type { Quantity } from "./model/readings.js";

/** The data set with each level's own number in place of its code. */
export function withOwnLevels(dataset: Dataset, levels: ReadonlyMap<string, Levels> | undefined): Dataset {
  if (!levels?.size) return dataset;
  const variables = dataset.variables.map((variable): Quantity => {
    const own = levels.get(variable.name);
    if (!own) return variable;
    const values = recoded(variable.values, (code) => own.numbers.get(code) ?? Number.NaN);
    return { ...variable, kind: "categorical", ordered: own.ordered, values };
  });
  return { ...dataset, variables };
}

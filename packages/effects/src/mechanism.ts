import { InputError, quoted } from "@causeflow/core";
import { laggedName } from "@causeflow/graph";
import { mean } from "@causeflow/numerics";
import { directedFrom } from "./model/possibilities.js";
import { hasOrder } from "./model/readings.js";
import type { EffectStudy } from "./study.js";
import { inputNamed } from "./values.js";

type Parents = Readonly<Record<string, number>>;

/** One variable as `location + scale × noise`, in the analysed units, with covariates and factors at their average. */
export interface NodeMechanism {
  parents: string[];
  location(parents: Parents): number;
  /** The mean absolute distance from the location. */
  scale(parents: Parents): number;
  noise(parents: Parents, value: number): number;
}

export function mechanismIn(study: EffectStudy, name: string): NodeMechanism {
  const { variable, lag } = inputNamed(study, name);
  const { variables } = study.dataset;
  if (lag > 0 || !hasOrder(variables[variable])) {
    throw new InputError(
      `${quoted(name)} ${lag > 0 ? "is in the past" : "has unordered levels"}, so it has no location and scale.`,
    );
  }
  const question = directedFrom(study.structure, variable).questionFor(variable);
  const parents = question.parents.map((input) => laggedName(variables[input.variable].name, input.lag));
  const fitted = study.worlds.map((world) => world.mechanism(question));
  const laws = fitted.map(({ law }) => law());
  const averaged = (part: "location" | "scale") => (values: Parents) => {
    const x = new Float64Array(parents.length);
    for (const [at, parent] of parents.entries()) {
      if (!Number.isFinite(values[parent]))
        throw new InputError(`The mechanism of ${quoted(name)} needs a number for ${quoted(parent)}.`);
      x[at] = values[parent];
    }
    return mean(laws.map((law) => law[part](x)));
  };
  const [location, scale] = [averaged("location"), averaged("scale")];
  return { parents, location, scale, noise: (values, value) => (value - location(values)) / scale(values) };
}

import { InputError } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { drawCoefficient } from "./draws.js";
import type { Equation } from "./equations.js";

/** Against a mechanism of variance 1: an instrument makes a fifth to two fifths of its variable. */
const WEIGHTS = [0.5, 0.8] as const;

/** Gives `count` variables an instrument each, those with effects first. The instruments' equations go in front. */
export function addInstruments(
  random: Random,
  equations: Equation[],
  count = 0,
  draw: (random: Random) => Float64Array,
): string[] {
  if (count > equations.length) {
    throw new InputError(
      `Each instrument moves one of the ${equations.length} variables. Lower --instruments, or raise --variables.`,
    );
  }
  const causes = new Set(equations.flatMap(({ parents }) => parents));
  const moved = random.shuffled(equations).sort((a, b) => Number(causes.has(b.name)) - Number(causes.has(a.name)));
  return moved.slice(0, count).map((equation) => {
    const [name, noise] = [equation.name.replace("x", "z"), draw(random)];
    equation.inputs.push({ source: name, lag: 0, weight: drawCoefficient(random, ...WEIGHTS) });
    equations.unshift({ name, parents: [], noise, mechanism: () => noise, inputs: [] });
    return name;
  });
}

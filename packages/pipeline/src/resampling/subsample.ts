import { parseOptions, type Variable } from "@causeflow/core";
import { compileKnowledge, type Marks } from "@causeflow/graph";
import { deriveSeed } from "@causeflow/numerics";
import { subsetRows } from "@causeflow/prepare";
import { discoverOptions, initialState, repeatableOptions, type State, taskKind } from "@causeflow/stage";
import * as z from "zod";
import { drawRows } from "./rows.js";

export type SubsampleEdges = { source: string; target: string; marks: Marks }[];

/** A column with a few rare values can be constant in a subsample. */
function varies({ values }: Variable): boolean {
  const first = values.find((value) => !Number.isNaN(value));
  return values.some((value) => value !== first && !Number.isNaN(value));
}

const shape = {
  index: z.int().min(0),
  options: z.looseObject({}),
  nodes: z.array(z.strictObject({ name: z.string(), column: z.string(), lag: z.int().min(0) })).readonly(),
};

/** A whole run is one task, so that subsamples go side by side with no serial part between them. */
export const subsample = taskKind("subsample", shape, async ({ index, options, nodes }, bench) => {
  const settings = parseOptions(discoverOptions, options);
  const seed = deriveSeed(settings.seed, "subsample", index);
  const drawn = subsetRows(bench.dataset, drawRows(bench.dataset, seed));
  const dataset = { ...drawn, variables: drawn.variables.filter(varies) };
  const start = initialState({ dataset, nodes, knowledge: compileKnowledge(settings, nodes) }, settings, []);
  const { edges } = await bench.runWhole({ ...start, subsample: true });
  return edges.map(({ source, target, marks }) => ({ source, target, marks })) as SubsampleEdges;
});

export function subsampleInputs({ settings, nodes }: State): z.output<z.ZodObject<typeof shape>>[] {
  const options = repeatableOptions({ ...settings, resamples: undefined, minStability: undefined });
  return Array.from({ length: settings.resamples ?? 0 }, (_, index) => ({ index, options, nodes }));
}

import type { Separation } from "@causeflow/core";
import { chiSquareTail } from "@causeflow/numerics";
import { knowledgeAmong } from "@causeflow/search";
import type { Stage } from "@causeflow/stage";
import { taskKind, variable, variables } from "@causeflow/stage";
import * as z from "zod";
import { explainedByNoise } from "../counting-noise.js";

const shape = { links: z.array(z.tuple([variable, variable])), kept: variables, causes: variables.optional() };
const explain = taskKind("counting-noise", shape, ({ links, kept, causes }, { dataset }) =>
  explainedByNoise(dataset, links, new Set(kept), causes && new Set(causes)),
);

/** Removes the links that are only the trace of a path through genes whose counts are noisy. */
export const discountCountingNoise: Stage = {
  name: "refine",
  tasks: [explain],
  applies: ({ dataset, links, settings }) =>
    !links && !settings.stopAfter && dataset.variables.some(({ noiseShare }) => noiseShare),
  async run(state, ask) {
    const names = state.dataset.variables.map(({ name }) => name);
    const positions = new Map(names.map((name, at) => [name, at]));
    const edges = state.edges.filter(({ source, target }) => positions.has(source) && positions.has(target));
    const links = edges.map(({ source, target }) => [positions.get(source), positions.get(target)] as [number, number]);
    const required = new Set(
      state.knowledge.required.map((arrow) => JSON.stringify(arrow.map((node) => state.nodes[node].name))),
    );
    const kept = edges.flatMap(({ source, target }, at) => (required.has(JSON.stringify([source, target])) ? at : []));
    const [explained] = await ask.tasks(state.dataset, explain, [
      { links, kept, causes: knowledgeAmong(state).causes },
    ]);
    const removed = new Set(explained.map(({ link }) => edges[link]));
    const separations = explained.map(
      ({ link, given, z: score }): Separation => ({
        pair: [edges[link].source, edges[link].target],
        given: given.map((member) => names[member]),
        pValue: chiSquareTail(score ** 2, 1),
        stage: "refinement",
      }),
    );
    return {
      ...state,
      edges: state.edges.filter((edge) => !removed.has(edge)),
      separations: [...state.separations, ...separations],
    };
  },
};

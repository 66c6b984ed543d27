// The measures that come of fitting many variables as one linear system. A wide table is taken in blocks.

import type { Arrow } from "@causeflow/graph";
import type { Ask } from "@causeflow/stage";
import { chunks, prefixed } from "@causeflow/stage";
import type { Sketch } from "./sketch.js";
import type { View } from "./survey.js";
import { components, rivals } from "./tasks.js";

/** Components are found, and rival graphs drawn, for this many variables at a time, beside as many of their neighbours. */
const COMPONENT_BLOCK = 16;
const RIVAL_BLOCK = 128;
/** A slope among the components is a near miss from this size, if it is twice that of any other pair without a link. */
const LEAST_SLOPE = 0.12;
/** An arrow is a near miss if this share of the rival graphs have it. */
const LEAST_SHARE = 0.3;

/** A figure for some arrows, by "source target", and the pairs that only it suggests. */
export interface Sighting {
  sizes: Map<string, number>;
  suggested: Arrow[];
}

/** Runs of the `wanted` variables that lie close in the graph, each with its neighbours, in causal order. */
function blocksOf(
  { neighbours, places }: Sketch,
  size: number,
  isWanted: (variable: number) => boolean,
): { core: number[]; members: number[] }[] {
  const walked = new Set<number>();
  for (const start of neighbours.keys()) {
    const stack = [start];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (walked.size < walked.add(next).size) stack.push(...neighbours[next].toReversed());
    }
  }
  const all = [...walked].filter(isWanted);
  return chunks(all, all.length <= 2 * size ? 2 * size : size).map((core) => {
    const near = [...new Set([...core, ...core.flatMap((variable) => neighbours[variable].filter(isWanted))])];
    return { core, members: near.slice(0, 2 * size).sort((a, b) => places[a] - places[b]) };
  });
}

/** Notes each variable's independent component, and gives the slopes among them. */
export async function findComponents(view: View, sketch: Sketch, ask: Ask): Promise<Sighting> {
  const { variables } = view.dataset;
  const blocks = blocksOf(
    sketch,
    COMPONENT_BLOCK,
    (at) =>
      variables[at].kind === "continuous" && (sketch.neighbours[at].length > 0 || variables.length <= COMPONENT_BLOCK),
  );
  const answers = await ask.tasks(
    view.dataset,
    components,
    blocks.map(({ members }) => ({ members })),
  );
  const { sizes, suggested }: Sighting = { sizes: new Map(), suggested: [] };
  for (const [block, { core, members }] of blocks.entries()) {
    const found = answers[block];
    for (const target of found ? core : []) {
      const at = members.indexOf(target);
      const own = members.map((source, place) => ({ source, size: Math.abs(found?.slopes[at][place] ?? 0) }));
      for (const { source, size } of own) sizes.set(`${source} ${target}`, size);
      const [first, second] = own
        .filter(({ source }) => source !== target && !sketch.areLinked(source, target))
        .sort((a, b) => b.size - a.size);
      if (first?.size > Math.max(LEAST_SLOPE, 2 * (second?.size ?? 0))) suggested.push([first.source, target]);
      view.noteColumn(
        target,
        prefixed("ica", { ...found?.measures[at], strays: Math.asinh(10 * (second?.size ?? 0)), found: 1 }),
      );
    }
  }
  return { sizes, suggested };
}

/** Each arrow's share among the linear graphs that rival the search's. A row counts for `worth`. */
export async function drawRivals(view: View, sketch: Sketch, worth: number, ask: Ask): Promise<Sighting> {
  const blocks = blocksOf(sketch, RIVAL_BLOCK, () => true);
  const questions = blocks.map(({ members }) => {
    const placesOf = (holds: (other: number, member: number) => boolean): number[][] =>
      members.map((member) => [...members.keys()].filter((at) => holds(members[at], member)));
    const neighbours = placesOf((other, member) => sketch.areLinked(other, member));
    return { members, neighbours, barred: placesOf(sketch.knowledge.forbids), worth };
  });
  const answers = await ask.tasks(view.dataset, rivals, questions);
  const { sizes, suggested }: Sighting = { sizes: new Map(), suggested: [] };
  for (const [block, { core, members }] of blocks.entries()) {
    for (const target of core) {
      for (const [source, share] of answers[block][members.indexOf(target)]) {
        sizes.set(`${source} ${target}`, share);
        if (share >= LEAST_SHARE) suggested.push([source, target]);
      }
    }
  }
  return { sizes, suggested };
}

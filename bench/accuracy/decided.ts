// How many arrows a method decides, and how many of those are true.
import { discover } from "@causeflow/causeflow";
import { type SimulateOptions, simulate } from "@causeflow/simulation";
import type { DiscoverOptions } from "@causeflow/stage";
import type { PeerRun } from "../peers.js";
import { type Arrow, countArrows, type PublicSet } from "./public-sets.js";

type Answer = Pick<PeerRun, "edges" | "decided"> & { hasLoops?: boolean };

export const SEEDS = [901, 902, 903, 904, 905];

export function simulatedSets(options: SimulateOptions): PublicSet[] {
  return SEEDS.map((seed) => {
    const { columns, data, truth } = simulate({ ...options, seed });
    return { columns, data, truth: truth.mapEdges((_key, _attributes, source, target): Arrow => [source, target]) };
  });
}

/** The likeliest arrow of each ordered pair of columns, at any lag, with feedback. */
export async function ours(
  { columns, data }: PublicSet,
  options?: DiscoverOptions,
): Promise<Answer & { probabilities: number[] }> {
  const graph = await discover(data ?? columns, options);
  const columnOf = (node: string): string => `${graph.getNodeAttribute(node, "column") ?? node}`;
  const all = [
    ...graph.mapEdges((_key, attributes, source, target) => ({ ...attributes, source, target })),
    ...(graph.getAttribute("feedback") ?? []),
  ]
    .map(({ source, target, decided, probability = 0 }) => ({
      arrow: [columnOf(source), columnOf(target)] as Arrow,
      decided,
      probability,
    }))
    .filter(({ arrow: [source, target] }) => source !== target)
    .sort((a, b) => a.probability - b.probability);
  const found = [...new Map(all.map((each) => [JSON.stringify(each.arrow), each])).values()];
  return {
    edges: found.map(({ arrow }) => arrow),
    decided: found.filter(({ decided }) => decided).map(({ arrow }) => arrow),
    probabilities: found.map(({ probability }) => probability),
    hasLoops: true,
  };
}

/** Pooled over the sets: the decided arrows that are true, and the F1 of all arrows. Blank if a run did not end. */
export async function scoreOf(
  sets: PublicSet[],
  run: (set: PublicSet) => Answer | undefined | Promise<Answer>,
): Promise<[decided: string, f1: number | string]> {
  let [sound, decided, right, all] = [0, 0, 0, 0];
  for (const set of sets) {
    const answer = await run(set);
    if (!answer) return ["", ""];
    const [ofDecided, ofAll] = [answer.decided, answer.edges].map((arrows) =>
      countArrows(arrows, set.truth, answer.hasLoops),
    );
    [sound, decided] = [sound + ofDecided[0], decided + ofDecided[1]];
    [right, all] = [right + ofAll[0], all + ofAll[1] + set.truth.length];
  }
  return [`${sound} of ${decided}`, (2 * right) / all];
}

export const HEADER = ["Data", "True arrows", "Decided arrows that are true", "F1 of all arrows"];

export async function rowOf(name: string, sets: PublicSet[], options?: DiscoverOptions): Promise<(string | number)[]> {
  return [name, `${sets.flatMap(({ truth }) => truth).length}`, ...(await scoreOf(sets, (set) => ours(set, options)))];
}

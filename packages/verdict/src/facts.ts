// What else is known of each arrow once the graph stands: the facts that its trust is judged on.

import { DECIDED_CONFIDENCE } from "@causeflow/core";
import { ascending, type Direction, Pdag, pairKey } from "@causeflow/graph";
import { MAX_PARENTS, noiseOf } from "@causeflow/mechanisms";
import { type ArrowFacts, logOddsOf, type TableFacts, tableFactsOf } from "@causeflow/orientation";
import type { Question, Tester } from "@causeflow/pc";
import { searchOf } from "@causeflow/search";
import type { Ask, State } from "@causeflow/stage";
import { chunks, taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { logLeadOf, type PairFacts, sharesNoise } from "./pairs.js";
import { sharedNoise } from "./shared-noise.js";

const NOISE_CACHE_BYTES = 32 * 2 ** 20;
const ARROWS_PER_TASK = 8;

const family = z.strictObject({ child: variable, parents: variables });

function noises({ models }: Workbench): (of: z.output<typeof family>) => Float64Array {
  const cache = new LRUCache<string, Float64Array>({
    maxSize: NOISE_CACHE_BYTES,
    sizeCalculation: (noise) => noise.byteLength,
  });
  return ({ child, parents }) => {
    const noise = cache.get(`${child}:${parents}`) ?? noiseOf(models, child, parents);
    cache.set(`${child}:${parents}`, noise);
    return noise;
  };
}

/** For some arrows, how far the noises of their ends depend on each other; null if an end has no such noise. */
export const noiseSharing = taskKind("shared-noise", { arrows: z.array(z.array(family)) }, ({ arrows }, bench) =>
  arrows.map((ends) => {
    if (ends.some(({ child }) => bench.models.traitsOf(child).coarse)) return null;
    return sharedNoise(bench.once(noises)(ends[0]), bench.once(noises)(ends[1]));
  }),
);

export type Facts = Direction &
  ArrowFacts &
  PairFacts & {
    /** True if the link was given, not tested. */
    given: boolean;
    /** Whether the leads were measured. */
    isWeighed: boolean;
    /** See `markTraces`. */
    trace?: boolean;
  };

export type AuditedTable = TableFacts & { usualLogLead: number };

export function summarize(facts: readonly Facts[], variables: number, hasFactors: boolean): AuditedTable {
  const leads = facts
    .filter(({ isWeighed }) => isWeighed)
    .map(logLeadOf)
    .sort((a, b) => a - b);
  return { ...tableFactsOf(facts, variables, hasFactors), usualLogLead: leads[leads.length >> 1] ?? 0 };
}

/** Parents of a cause that are tried as instruments: surely its parents, and not the effect's. */
const INSTRUMENTS = 2;

/** On the state's data set, which has a fresh draw of any hidden factors. */
export async function gatherFacts(state: State, tester: Tester, ask: Ask): Promise<Facts[]> {
  const { dataset } = state;
  const search = searchOf(state);
  const { graph = new Pdag(search.skeleton), skeleton, evidence } = search;
  const arrows = [...graph.directions.values()].sort((a, b) => a.target - b.target || a.source - b.source);
  const parentsOf = (child: number): number[] => ascending(graph.parents[child]).slice(0, MAX_PARENTS);
  const ends = arrows.map(({ source, target }) =>
    [source, target].map((child) => ({ child, parents: parentsOf(child) })),
  );
  const noise = (
    await ask.tasks(
      dataset,
      noiseSharing,
      chunks(ends, ARROWS_PER_TASK).map((some) => ({ arrows: some })),
    )
  ).flat();

  const asked = arrows.map(({ source, target }, at) => {
    const towards = (x: number): Question => ({
      x,
      y: target,
      given: parentsOf(target).filter((other) => other !== x && other !== source),
    });
    const shared = parentsOf(source).filter((parent) => graph.parents[target].has(parent));
    const sure = parentsOf(source).filter(
      (parent) => !shared.includes(parent) && graph.confidenceOf(parent, source) >= DECIDED_CONFIDENCE,
    );
    const suspect = shared.length > 0 || sharesNoise({ sharedNoise: noise[at] });
    const own = towards(source);
    const earlier = dataset === search.dataset ? search.survived.get(pairKey(source, target)) : undefined;
    return {
      own,
      known: earlier?.y === target && `${earlier.given}` === `${own.given}` ? earlier : undefined,
      reach: [...shared, ...(suspect ? sure.slice(0, INSTRUMENTS) : [])].map(towards),
    };
  });
  const answers = (
    await tester.test(asked.flatMap(({ own, known, reach }) => (known ? reach : [own, ...reach])))
  ).values();

  return arrows.map((arrow, at): Facts => {
    const { source, target, confidence } = arrow;
    const link = skeleton.linkOf(source, target);
    const own = asked[at].known ?? answers.next().value ?? link;
    const weighed = evidence?.get(pairKey(source, target));
    const strength = own?.strength ?? 0;
    const isOdd =
      sharesNoise({ sharedNoise: noise[at] }) || (weighed?.verdict ?? weighed?.contest)?.doubt === "recording";
    return {
      ...arrow,
      given: link?.pValue === null,
      logOdds: logOddsOf(confidence),
      pValue: own?.pValue ?? 1,
      strength,
      rows: own?.rows ?? 0,
      marginal: link?.marginal ?? 0,
      misfits: isOdd && (weighed?.structure.misfit ?? 0) > 0,
      effectsOfCause: graph.children[source].size,
      effectsOfEffect: graph.children[target].size,
      sharedNoise: noise[at],
      // Only refinement weighs an arrow against its reversal, and ends that are coarse have no noise to weigh.
      isWeighed: weighed !== undefined && noise[at] !== null,
      lead: Math.abs(weighed?.contest.lead ?? 0),
      structureLead: weighed?.structure.lead ?? 0,
      reach: asked[at].reach.map(({ x }) => ({
        parent: x,
        shared: graph.parents[target].has(x),
        pValue: answers.next().value?.pValue ?? 0,
      })),
    };
  });
}

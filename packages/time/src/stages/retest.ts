// Tests the candidate leads, now that the same-day graph is known.

import type { Doubt } from "@causeflow/core";
import { isConfounded, isDirected, pairName } from "@causeflow/graph";
import { createTester, limitsOf } from "@causeflow/search";
import type { Ask, State } from "@causeflow/stage";
import { type Lead, mergeLeads } from "../leads.js";
import { isSameLead } from "../past.js";
import { deflated, inflationOf } from "../traces.js";
import type { TimeModel } from "./model.js";
import { leads as leadsTask, reverseLead } from "./tasks.js";

/** A decided lead passes a level this many times stricter: chance then gives one in a hundred tables. */
const DECIDED_STRICTNESS = 20;
/** A lead the other way needs no more than this to raise the suspicion of a hidden cause with memory. */
const REVERSE_LEVEL = 0.05;
/** To take out each subject's mean biases a partial correlation by about 1 / its rows (Nickell, 1981); in such units. */
const PANEL_BIAS = { dropped: 1.5, doubted: 3 };

/** A caller's own test says nothing of what a lead acts on, and may give no strength. */
export type Found = Omit<Lead, "actsOn" | "sign" | "strength"> &
  Partial<Pick<Lead, "actsOn" | "sign">> & { effect: number; strength: number | null; given?: boolean };
type Tested = Found & Lead;
type Slot = Pick<Found, "effect" | "source" | "lag">;

const isSameSlot = (a: Slot, b: Slot): boolean => a.effect === b.effect && isSameLead(a, b);
export const positionsOf = ({ history }: TimeModel): Map<string, number> =>
  new Map(history.variables.map(({ name }, at) => [name, at]));

/** The leads that the knowledge requires, or that a caller's graph has. */
function givenLeads({ nodes, knowledge, links = [] }: State, time: TimeModel): Slot[] {
  const positions = positionsOf(time);
  return [...knowledge.required, ...links].flatMap((ends) => {
    const [now, then] = ends.map((end) => nodes[end]).sort((a, b) => a.lag - b.lag);
    const [effect, source] = [positions.get(now.column), positions.get(then.column)];
    const isLead = now.lag === 0 && then.lag > 0 && effect !== undefined && source !== undefined;
    return isLead ? [{ effect, source, lag: then.lag }] : [];
  });
}

/** Each variable's same-day causes, and the neighbours that may be causes too. */
function familiesOf({ edges }: State, time: TimeModel): { parents: number[]; neighbours: number[] }[] {
  const positions = positionsOf(time);
  const families = time.history.variables.map(() => ({ parents: [] as number[], neighbours: [] as number[] }));
  for (const edge of edges) {
    const [source, target] = [positions.get(edge.source), positions.get(edge.target)];
    if (source === undefined || target === undefined || isConfounded(edge)) continue;
    families[target][isDirected(edge) ? "parents" : "neighbours"].push(source);
    if (!isDirected(edge) || edge.evidence.doubts?.includes("direction")) families[source].neighbours.push(target);
  }
  return families;
}

/** In a panel of short histories, a weak lead is what taking out the subjects' means leaves behind. */
function beyondPanelBias(found: Tested[], { dataset }: State): Tested[] {
  const { series } = dataset.design ?? {};
  if (!series || !dataset.context?.some(({ kind }) => kind === "categorical")) return found;
  const bias = new Set(series).size / series.length;
  return found
    .filter(({ strength, given }) => given || strength > PANEL_BIAS.dropped * bias)
    .map((lead) =>
      lead.strength > PANEL_BIAS.doubted * bias ? lead : { ...lead, doubts: [...lead.doubts, "weak-link"] },
    );
}

/** A hidden cause with memory links two series within the day, and makes each seem to lead the other. */
async function doubtHiddenCauses(found: Tested[], { edges }: State, time: TimeModel, ask: Ask): Promise<Found[]> {
  const { variables, components } = time.history;
  const linked = new Set(edges.map(({ source, target }) => pairName(source, target)));
  const hasFactors = components.length > 0;
  const suspects = found.flatMap((lead) => {
    const equation = time.equations.find(({ effect }) => effect === lead.source);
    const isLinked = hasFactors || linked.has(pairName(variables[lead.source].name, variables[lead.effect].name));
    const applies = equation && lead.source !== lead.effect && lead.actsOn !== "spread" && isLinked;
    return applies ? [{ lead, input: { equation, lead: { source: lead.effect, lag: lead.lag } } }] : [];
  });
  const inputs = suspects.map(({ input }) => input);
  const answers = await ask.tasks(time.history, reverseLead, inputs);
  const mirrored = new Set(
    suspects.flatMap(({ lead }, at) => {
      const { pValue, sign, strength } = answers[at];
      return pValue < REVERSE_LEVEL && sign === lead.sign && 4 * strength > lead.strength ? [lead] : [];
    }),
  );
  return found.map((lead) => (mirrored.has(lead) ? { ...lead, doubts: [...lead.doubts, "hidden-cause"] } : lead));
}

export async function testLeads(state: State, time: TimeModel, ask: Ask): Promise<Found[]> {
  const { history, equations, search } = time;
  const [given, families] = [givenLeads(state, time), familiesOf(state, time)];
  const questions = equations.map((equation) => {
    const required = given
      .filter(({ effect }) => effect === equation.effect)
      .map(({ source, lag }) => ({ source, lag }));
    return { equation, ...families[equation.effect], required, search };
  });
  const answers = await ask.tasks(history, leadsTask, questions);
  const inflation = inflationOf(answers.flatMap(({ probes }) => probes));
  const found = history.variables.flatMap((_, effect) => {
    const own = answers.filter((_, at) => equations[at].effect === effect).flatMap(({ leads }) => leads);
    return mergeLeads(own).flatMap((lead): Tested[] => {
      const isGiven = given.some((slot) => isSameSlot(slot, { ...lead, effect }));
      const pValue = deflated(lead.pValue, inflation);
      const level = search.level / (search.tapered ? lead.lag : 1);
      if (inflation > 1 && !isGiven && (lead.faint || pValue > level)) return [];
      const doubts = [...lead.doubts];
      if (pValue * DECIDED_STRICTNESS > level) doubts.push("weak-link");
      if (lead.faint) doubts.push("hidden-cause");
      return [{ ...lead, effect, pValue, given: isGiven, doubts }];
    });
  });
  return doubtHiddenCauses(beyondPanelBias(found, state), state, time, ask);
}

/** Asks a caller's own test about every lead, given the same-day causes and, as always, the rest of the past. */
export async function askCaller(state: State, time: TimeModel, ask: Ask): Promise<Found[]> {
  const { variables } = time.history;
  const [positions, families, given] = [positionsOf(time), familiesOf(state, time), givenLeads(state, time)];
  const copies = state.nodes.flatMap(({ name, column, lag }) => {
    const source = positions.get(column);
    return lag > 0 && source !== undefined ? [{ name, source, lag }] : [];
  });
  const named = [...variables, ...copies.map(({ name, source }) => ({ ...variables[source], name }))];
  const slots = variables.flatMap((_, effect) =>
    copies.map((copy, at) => ({ ...copy, effect, x: variables.length + at })),
  );
  const answers = await createTester({ rows: time.history.rows, variables: named }, state.settings, ask).test(
    slots.map(({ x, effect }) => ({ x, y: effect, given: families[effect].parents })),
  );
  const { alpha } = limitsOf(named.length, state.settings);
  return slots.flatMap((slot, at) => {
    const [answer, isGiven] = [answers[at], given.some((lead) => isSameSlot(lead, slot))];
    if (!answer || (answer.pValue > alpha && !isGiven)) return [];
    const doubts: Doubt[] = answer.pValue * DECIDED_STRICTNESS > alpha ? ["weak-link"] : [];
    return [{ ...slot, ...answer, given: isGiven, doubts }];
  });
}

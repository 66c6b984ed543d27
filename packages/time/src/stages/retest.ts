// Tests the candidate leads, now that the same-day graph is known.

import { isConfounded, isDirected } from "@causeflow/graph";
import { mean } from "@causeflow/numerics";
import type { BlockTest } from "@causeflow/regression";
import { createTester, limitsOf } from "@causeflow/search";
import type { Ask, Measures, State } from "@causeflow/stage";
import { surpriseIn } from "@causeflow/stage";
import { type Lead, mergeLeads } from "../leads.js";
import { type Equation, isSameLead } from "../past.js";
import { inflationOf } from "../traces.js";
import type { TimeModel } from "./model.js";
import { leads as leadsTask, loneLeads } from "./tasks.js";

/** A same-day neighbour may be a cause until the search is this sure that it is an effect. */
const SURE_DIRECTION = 0.9;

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
    if (source === undefined || target === undefined || isConfounded(edge) || edge.missed) continue;
    families[target][isDirected(edge) ? "parents" : "neighbours"].push(source);
    if (!isDirected(edge) || edge.evidence.confidence < SURE_DIRECTION) families[source].neighbours.push(target);
  }
  return families;
}

/** Each slot's lead by itself, in its effect's equation; undefined where the effect has none. */
export async function testAlones(
  slots: readonly Slot[],
  time: TimeModel,
  ask: Ask,
): Promise<(BlockTest | undefined)[]> {
  const equations = new Map(time.equations.toReversed().map((equation) => [equation.effect, equation]));
  const inputs = new Map<number, { equation: Equation; leads: Omit<Slot, "effect">[] }>();
  for (const { effect, source, lag } of slots) {
    const equation = equations.get(effect);
    if (equation) inputs.set(effect, { equation, leads: [...(inputs.get(effect)?.leads ?? []), { source, lag }] });
  }
  const answers = await ask.tasks(time.history, loneLeads, [...inputs.values()]);
  const byEffect = new Map([...inputs.keys()].map((effect, at) => [effect, answers[at].values()]));
  return slots.map(({ effect }) => byEffect.get(effect)?.next().value);
}

/** A lead beside the others into its effect, and from its cause. */
function amongOthers(lead: Tested, byEffect: readonly Tested[], reach: number): Measures {
  const others = byEffect.filter((other) => other !== lead && !other.missed && other.source !== other.effect);
  const siblings = others.filter(({ source }) => source === lead.source);
  const beside = (some: readonly Tested[]): number =>
    Math.log1p(Math.max(0, ...some.map(({ strength }) => strength)) / lead.strength) || 0;
  return {
    siblings: Math.log1p(siblings.length),
    besideSiblings: beside(siblings),
    opposed: Number(siblings.some(({ sign }) => sign !== lead.sign)),
    rivals: Math.log1p(others.length - siblings.length),
    besideRivals: beside(others),
    reach: Math.log1p(reach),
  };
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
  const byEffect = history.variables.map((_, effect) =>
    mergeLeads(answers.filter((_, at) => equations[at].effect === effect).flatMap(({ leads }) => leads)).map(
      (lead): Tested => ({ ...lead, effect, given: given.some((slot) => isSameSlot(slot, { ...lead, effect })) }),
    ),
  );
  const found = byEffect.flat();
  const reach = history.variables.map(() => 0);
  for (const { source, effect, missed } of found) if (source !== effect && !missed) reach[source]++;
  // To take out each subject's mean biases a partial correlation by about 1 / its rows (Nickell, 1981).
  const { series } = history.design;
  const bias = series ? new Set(series).size / series.length : 0;
  Object.assign(state.ledger.table, {
    inflation: Math.log(inflationOf(answers.flatMap(({ probes }) => probes))),
    leads: Math.log1p(mean(reach)),
    subjects: Math.sqrt(10 * bias),
  });
  // A hidden cause with memory makes each of two series seem to lead the other.
  const mirrored = await testAlones(
    found.map(({ source, effect, lag }) => ({ source: effect, effect: source, lag })),
    time,
    ask,
  );
  return found.map((lead, at) => {
    const isOwn = lead.source === lead.effect;
    const { pValue = 1, strength = 0, sign = 0 } = (!isOwn && mirrored[at]) || {};
    const measures = {
      ...lead.measures,
      ...amongOthers(lead, byEffect[lead.effect], reach[lead.source]),
      own: Number(isOwn),
      depth: Math.log(lead.lag),
      surprise: surpriseIn(lead.pValue),
      beyondLevel: Math.asinh(Math.log10(search.level / Math.max(Number.MIN_VALUE, lead.pValue)) / 3),
      strength: 3 * lead.strength,
      panelBias: Math.log1p(bias / lead.strength) || 0,
      mirrored: sign * lead.sign * surpriseIn(pValue),
      mirroredShare: Math.log1p(strength / lead.strength) || 0,
    };
    return { ...lead, measures };
  });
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
    return [{ ...slot, ...answer, given: isGiven, missed: false, measures: {} }];
  });
}

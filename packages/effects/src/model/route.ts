// The variables through which a change of one reaches another, unrolled over the periods that follow it.
import { arrowsInto, reachable, relativesOf, topologicalOrder } from "@causeflow/graph";
import { atRest } from "./rest.js";
import { type Flow, type MechanismQuestion, presentAmong, type Structure } from "./structure.js";

export interface Ends {
  cause: number;
  outcome: number;
  /** How many periods after the change are followed. */
  periods: number;
}

export interface Step {
  question: MechanismQuestion;
  period: number;
  /** For each parent that the change reaches, its position among the parents and the slot that holds its value. */
  moved: [input: number, slot: number][];
}

/** Slot 0 holds the cause, and slot k the value of the k-th step. */
export interface Route {
  steps: Step[];
  /** For each period, the outcome's slot, if the change reaches it then. */
  outcomes: (number | undefined)[];
}

/** The variables that a change of `sources` reaches, and those, with causes before effects within one row. */
export function downstreamOf({ count, parents }: Flow, sources: readonly number[]): number[] {
  const { children } = relativesOf(count, arrowsInto(parents.map((own) => own.map(({ variable }) => variable))));
  const reached = new Set(sources.flatMap((source) => [...reachable(children, source)]));
  return topologicalOrder(count, arrowsInto(parents.map(presentAmong))).filter((variable) => reached.has(variable));
}

export const isConnected = ({ outcomes }: Route): boolean => outcomes.some((slot) => slot !== undefined);

export function routeOf(graph: Structure, { cause, outcome, periods }: Ends): Route {
  const structure = atRest(graph, [cause]);
  const { count, parents } = structure;
  const between = downstreamOf(structure, [cause]);
  const sourcesOf = (place: number): number[] =>
    parents[place % count].map(({ variable, lag }) => place - (place % count) - lag * count + variable);
  // A place is period × count + variable.
  const places = Array.from({ length: periods + 1 }, (_, period) =>
    between.map((variable) => period * count + variable),
  ).flat();
  const reached = new Set([cause]);
  for (const place of places) if (sourcesOf(place).some((source) => reached.has(source))) reached.add(place);
  const needed = new Set(places.filter((place) => place % count === outcome && reached.has(place)));
  for (const place of needed) {
    if (place !== cause) for (const source of sourcesOf(place)) if (reached.has(source)) needed.add(source);
  }
  const order = [cause, ...places.filter((place) => place !== cause && needed.has(place))];
  const slots = new Map(order.map((place, slot) => [place, slot]));
  const steps = order.slice(1).map((place) => ({
    question: structure.questionFor(place % count),
    period: Math.floor(place / count),
    moved: sourcesOf(place).flatMap((source, input): Step["moved"] => {
      const slot = slots.get(source);
      return slot === undefined ? [] : [[input, slot]];
    }),
  }));
  return { steps, outcomes: Array.from({ length: periods + 1 }, (_, period) => slots.get(period * count + outcome)) };
}

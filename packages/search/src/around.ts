// With `around`, only the variables that go with the named ones are searched, and only their own edges are kept.
import { counted, createMatcher, grouped, listed, type Notice, refuseAll, unknownColumn } from "@causeflow/core";
import type { TestedPair } from "@causeflow/pc";
import type { Stage, State } from "@causeflow/stage";
import { chunks } from "@causeflow/stage";
import { limitsOf } from "./limits.js";
import { screen } from "./test-tasks.js";

/** For each named variable: the most that are searched of those that depend on it... */
const MAX_PARTNERS = 150;
/** ...and the closest of them bring along this many of their own partners, which show colliders and common causes. */
const CLOSEST = 12;
const BROUGHT_ALONG = 3;
const TILE = 256;

function focusOf({ settings: { around = [] }, nodes }: State): Set<string> {
  const columns = [...new Set(nodes.map(({ column }) => column))];
  const match = createMatcher(columns);
  refuseAll(around.filter((pattern) => match(pattern).length === 0).map((pattern) => unknownColumn(pattern, columns)));
  return new Set(around.flatMap(match).map((at) => columns[at]));
}

export const narrowToNeighbourhood: Stage = {
  name: "around",
  applies: ({ settings }) => Boolean(settings.around),
  async run(state, ask) {
    const { dataset } = state;
    const focus = focusOf(state);
    const all = [...dataset.variables.keys()];
    // The partners are picked from among all the variables, so the level stays that of the whole table.
    const { alpha: level } = limitsOf(all.length, state.settings);
    const partnersOf = async (xs: number[]): Promise<number[][]> => {
      const found = (
        await ask.tasks(dataset, screen, xs.length > 0 ? chunks(all, TILE).map((ys) => ({ xs, ys, level })) : [])
      ).flat();
      const strongestFirst = found.sort((a: TestedPair, b: TestedPair) => (b.strength ?? 0) - (a.strength ?? 0));
      return xs.map((own) => strongestFirst.flatMap(({ x, y }) => (x === own ? y : y === own ? x : [])));
    };
    const named = all.filter((variable) => focus.has(dataset.variables[variable].name));
    const partners = await partnersOf(named);
    const kept = new Set([...named, ...partners.flatMap((own) => own.slice(0, MAX_PARTNERS))]);
    const further = await partnersOf([...new Set(partners.flatMap((own) => own.slice(0, CLOSEST)))]);
    for (const other of further.flatMap((own) => own.filter((each) => !kept.has(each)).slice(0, BROUGHT_ALONG)))
      kept.add(other);
    const crowded = partners.some((own) => own.length > MAX_PARTNERS);
    const notice: Notice = {
      code: "around",
      message:
        `Searched ${grouped(kept.size)} of ${counted(all.length, "variable")}, those that go with ${listed([...focus])}` +
        (crowded ? `. More than ${MAX_PARTNERS} do, so weaker causes and effects may be missing.` : "."),
      columns: [...focus],
    };
    return {
      ...state,
      dataset: { ...dataset, variables: dataset.variables.filter((_, variable) => kept.has(variable)) },
      settings: { ...state.settings, alpha: level },

      notices: [...state.notices, notice],
    };
  },
};

export const keepNeighbourhood: Stage = {
  applies: ({ settings }) => Boolean(settings.around),
  run(state) {
    const focus = focusOf(state);
    const columnOf = new Map(state.nodes.map(({ name, column }) => [name, column]));
    const touches = (ends: readonly string[]): boolean => ends.some((end) => focus.has(columnOf.get(end) ?? end));
    const edges = state.edges.filter(({ source, target }) => touches([source, target]));
    const shown = new Set([...focus, ...edges.flatMap(({ source, target }) => [source, target])]);
    const factors = state.attributes.factors?.map((factor) => ({
      ...factor,
      loadings: Object.fromEntries(Object.entries(factor.loadings).filter(([name]) => shown.has(name))),
    }));
    const separations = state.separations.filter(({ pair }) => touches(pair));
    return { ...state, edges, shown, separations, attributes: { ...state.attributes, ...(factors && { factors }) } };
  },
};

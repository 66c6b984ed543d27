// Fits the past of every series: first its own, then the others'.
import type { Ask, Settings, State } from "@causeflow/stage";
import type { LeadSearch } from "../candidates.js";
import { findComponents } from "../components.js";
import type { History } from "../history.js";
import type { Remainder } from "../innovations.js";
import type { OwnPast } from "../own-past.js";
import { type Equation, Past } from "../past.js";
import { VolatilityFinder } from "../volatility.js";
import { candidateLeads, ownPast } from "./tasks.js";

/** About how often a table of independent rows is found to have some pattern or memory. */
const PRESENCE_ERRORS = 0.01;
/** About how many leads chance may add to a table. */
const FALSE_LEADS = 0.2;
const LOOSEST_LEVEL = 0.005;
/** Candidates pass a level this many times looser, since the same day's causes will sharpen their tests. */
const CANDIDATE_ALLOWANCE = 4;
/** Lags beyond those asked for are accounted for too, or the last one would stand in for them. */
const SPARE_LAGS = 2;
/** `auto` looks back a year of months, if there are this many rows for each lag. */
const AUTO_DEPTH = 12;
const ROWS_PER_LAG = 25;
/** Each lag costs every subject a row. Those that nobody asked for may take this share of a history. */
const SPENT_ON_LAGS = 1 / 3;

/** What the stages know of the past. */
export interface TimeModel {
  history: History;
  /** One for each response of each variable but the clocks. */
  equations: Equation[];
  search: LeadSearch;
}

export interface TimedState extends State {
  /** Set where the rows are in time. */
  time?: TimeModel;
}

export interface FittedPast extends TimeModel {
  own: OwnPast[];
  remainders: (Remainder & { sharesVolatility?: boolean })[];
}

export const presenceLevel = (variables: number): number => PRESENCE_ERRORS / variables;

function leadSearchOf({ rows, variables, design }: History, { lags, alpha, test }: Settings): LeadSearch {
  const tapered = lags === "auto";
  const wanted = tapered ? Math.min(AUTO_DEPTH, rows / ROWS_PER_LAG) : lags + SPARE_LAGS;
  const affordable = (SPENT_ON_LAGS * rows) / new Set(design.series ?? [0]).size;
  const depth = Math.max(1, tapered ? 0 : lags, Math.floor(Math.min(wanted, affordable)));
  const perPair = tapered ? 1 + Math.log(depth) : Math.max(1, lags);
  const level = alpha ?? Math.min(LOOSEST_LEVEL, FALSE_LEADS / (variables.length ** 2 * perPair));
  return { depth, level, tapered, nonlinear: test !== "fisher-z" };
}

/** `work` on each item, with a pause before it so that the run can be stopped. */
async function inTurn<Item, Result>(items: readonly Item[], ask: Ask, work: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    await ask.pause();
    results.push(work(item));
  }
  return results;
}

async function withShocks(history: History, equations: readonly Equation[], ask: Ask): Promise<History> {
  const past = new Past(history);
  const variables = [...history.variables];
  const smooth = equations.filter(({ effect }) => variables[effect].nature === "smooth");
  await inTurn(smooth, ask, (equation) => {
    variables[equation.effect] = { ...variables[equation.effect], shocks: past.shocksOf(equation) };
  });
  return { ...history, variables };
}

function volatilityFinder(history: History, sides: "before" | "both"): VolatilityFinder | undefined {
  const shocks = history.variables.flatMap((course) => (course.shocks ? [course.shocks] : []));
  const level = presenceLevel(history.variables.length);
  return shocks.length > 0 ? new VolatilityFinder(new Past(history), shocks, level, sides) : undefined;
}

async function withWeights(history: History, ask: Ask): Promise<History> {
  const finder = volatilityFinder(history, "before");
  const variables = await inTurn(history.variables, ask, (course) => {
    const volatility = course.shocks && finder?.of(course.shocks);
    return volatility ? { ...course, weights: volatility.scale.map((scale) => 1 / scale) } : course;
  });
  return { ...history, variables, ...(variables.some(({ weights }) => weights) && { turbulence: finder?.turbulence }) };
}

/** Adds the other series' past to each equation. */
async function withCandidates(start: TimeModel, settings: Settings, ask: Ask): Promise<TimeModel> {
  let { history, equations } = start;
  const search = {
    ...start.search,
    level: Math.min(1, start.search.level * (settings.lags ? CANDIDATE_ALLOWANCE : 1)),
  };
  const extend = async (): Promise<void> => {
    equations = await ask.tasks(
      history,
      candidateLeads,
      equations.map((equation) => ({ equation, search })),
    );
    history = await withShocks(history, equations, ask);
  };
  // The measured past comes first: a component is only what the series still share once it is accounted for.
  await extend();
  const components = await findComponents(history, settings, ask);
  history = { ...history, components };
  if (components.length > 0) await extend();
  return { ...start, history, equations };
}

export async function fitPast(start: History, settings: Settings, ask: Ask): Promise<FittedPast> {
  const level = presenceLevel(start.variables.length);
  const responses = start.variables.flatMap(({ nature, responses }, effect) =>
    nature === "clock" ? [] : responses.map((_, response) => ({ effect, response, level })),
  );
  const own = await ask.tasks(start, ownPast, responses);
  const patterns = [...new Set(own.flatMap((found) => found.patterns))].sort((a, b) => a - b);
  const ownEquations = own.map(({ equation }) => equation);
  const weighted = await withWeights(await withShocks({ ...start, patterns }, ownEquations, ask), ask);
  const ownModel = { history: weighted, equations: ownEquations, search: leadSearchOf(start, settings) };
  // Memory passes along same-day links, so where there is any, a series' own past is not all that foretells it.
  const needsOthers = settings.lags !== 0 || ownEquations.some(({ terms }) => terms.length > 0);
  const model = needsOthers ? await withCandidates(ownModel, settings, ask) : ownModel;

  const { history, equations } = model;
  const [past, finder] = [new Past(history), volatilityFinder(history, "both")];
  const remainders = await inTurn([...equations.entries()], ask, ([at, equation]) => {
    const { shocks = past.shocksOf(equation), weights } = history.variables[equation.effect];
    const volatility = weights && finder?.of(shocks);
    const found = equation.terms.length + own[at].equation.terms.length + own[at].patterns.length;
    const foretold = found > 0 || (history.components[0]?.loadings[equation.effect] ?? 0) !== 0;
    return { equation, shocks, foretold, scale: volatility?.scale, sharesVolatility: volatility?.shared };
  });
  return { ...model, own, remainders };
}

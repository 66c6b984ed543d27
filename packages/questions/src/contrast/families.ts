// What each variable is held against: its causes, as far as they can be found.

import { type Conditions, DECIDED_CONFIDENCE, type Design, sequence } from "@causeflow/core";
import { isDirected, pairName } from "@causeflow/graph";
import { subsetRows } from "@causeflow/prepare";
import type { Engine, State } from "@causeflow/stage";
import { type Inquiry, partOf, type Span } from "../inquiry.js";
import type { Comparison } from "./comparison.js";
import type { Groups } from "./groups.js";
import { findPartners } from "./partners.js";
import type { Measure } from "./sample.js";

/** Beyond this many variables a search for the whole graph takes too long. */
const MOST_SEARCHED = 60;
/** The rows of one search. */
const SEARCH_ROWS = { least: 100, most: 2000, perCondition: 10 };
/** A link that changes sign is lost in the pooled rows, so this many of the largest groups get a search of their own. */
const OWN_SEARCHES = 4;
/** A cause is held fixed only if it has this share of its effect's rows, in the baseline and outside it. */
const LEAST_OVERLAP = 0.25;

/** A measure, by position, as it was `lag` steps earlier. */
export interface Cause {
  measure: number;
  lag: number;
}

export interface Family {
  sure: Cause[];
  /** Neighbours that may be causes or effects. `likely` marks the likelier causes. */
  open: (Cause & { likely: boolean })[];
}

/** No more rows than a search needs: the latest of a series, and otherwise an even spread. */
function someOf(rows: Int32Array, { step }: Design): Int32Array {
  if (step) return rows.toSorted((a, b) => step[a] - step[b]).slice(-SEARCH_ROWS.most);
  const stride = Math.ceil(rows.length / SEARCH_ROWS.most);
  return rows.filter((_, at) => at % stride === 0);
}

function startsOf(study: State, groups: Groups): State[] {
  const { dataset } = study;
  const { condition: given, ...design } = dataset.design ?? {};
  const startOn = (rows: Int32Array, condition?: Conditions): State => {
    const part = subsetRows(
      { ...dataset, design: { ...design, ...(condition && { condition }) } },
      someOf(rows, design),
    );
    return { ...study, dataset: part, observed: part, subsample: true };
  };
  const large = groups.rowsOf.filter(({ length }) => length >= SEARCH_ROWS.least);
  const own = large.sort((a, b) => b.length - a.length).slice(0, OWN_SEARCHES);
  const pooled = Math.min(dataset.rows, SEARCH_ROWS.most);
  // The latest rows of a long series are those of a search that it has already.
  const canPool =
    !(design.step && pooled < dataset.rows && own.length > 0) &&
    pooled >= Math.max(SEARCH_ROWS.least, SEARCH_ROWS.perCondition * (given?.levels.length ?? 0));
  const periods = { name: "the period", levels: [...groups.baseline, ...groups.conditions], codes: groups.codes };
  const everyRow = sequence(groups.codes.length);
  return [...own.map((rows) => startOn(rows)), ...(canPool ? [startOn(everyRow, given ?? periods)] : [])];
}

/** Every link that any of the searches has. It is sure of its direction where they are, and none of them disagrees. */
function unite(found: readonly State[], measures: readonly Measure[]): Family[] {
  const positions = new Map(measures.map(({ name }, at) => [name, at]));
  const votes = new Map<string, { from: Cause; to: number; forward: number; backward: number }>();
  for (const { edges, nodes } of found) {
    const places = new Map(nodes.map(({ name, column, lag }) => [name, { measure: positions.get(column) ?? -1, lag }]));
    for (const edge of edges) {
      const [from, to] = [places.get(edge.source), places.get(edge.target)];
      if (!from || !to || from.measure < 0 || to.measure < 0 || to.lag > 0) continue;
      const pair = pairName(edge.source, edge.target);
      const vote = votes.get(pair) ?? { from, to: to.measure, forward: 0.5, backward: 0.5 };
      const side = vote.to === to.measure ? "forward" : "backward";
      if (isDirected(edge)) vote[side] = Math.max(vote[side], edge.evidence.confidence);
      votes.set(pair, vote);
    }
  }
  const families = measures.map((): Family => ({ sure: [], open: [] }));
  for (const { from, to, forward, backward } of votes.values()) {
    const [cause, effect] = forward >= backward ? [from, to] : [{ measure: to, lag: 0 }, from.measure];
    const isSure = forward >= DECIDED_CONFIDENCE !== backward >= DECIDED_CONFIDENCE;
    if (isSure || cause.lag > 0) families[effect].sure.push(cause);
    else {
      families[effect].open.push({ ...cause, likely: true });
      families[cause.measure].open.push({ measure: effect, lag: 0, likely: false });
    }
  }
  return families;
}

/** Without the causes that would cost their effect most of its rows, as a stock does that was listed late. */
function observedBeside({ sample: { measures }, groups }: Comparison, families: Family[]): Family[] {
  const isGapped = measures.map(({ values }) => values.includes(Number.NaN));
  const rowsWith = (...some: number[]): number[] => {
    const counts = [0, 0];
    for (const [row, code] of groups.codes.entries()) {
      if (some.every((at) => !Number.isNaN(measures[at].values[row]))) counts[Math.sign(code)]++;
    }
    return counts;
  };
  return families.map(({ sure, open }, own) => {
    const overlaps = ({ measure }: Cause): boolean =>
      !isGapped[measure] || rowsWith(own, measure).every((rows, side) => rows >= LEAST_OVERLAP * rowsWith(own)[side]);
    return { sure: sure.filter(overlaps), open: open.filter(overlaps) };
  });
}

export async function findFamilies(
  engine: Engine,
  comparison: Comparison,
  inquiry: Inquiry,
  span: Span,
): Promise<Family[]> {
  const { study, measures, notices } = comparison.sample;
  const starts = study && measures.length <= MOST_SEARCHED ? startsOf(study, comparison.groups) : [];
  if (starts.length === 0) {
    const message =
      "The table has too many columns, or too few rows, for a search of its graph. Each variable is held against its closest partners instead, and the links have no direction.";
    notices.push({ code: "partners", message, columns: [] });
    return observedBeside(comparison, await findPartners(comparison, inquiry, span));
  }
  const found = await inquiry.map(span, starts, (start, at) =>
    engine.run(engine.discovery, start, inquiry.control(partOf(span, at, starts.length))),
  );
  return observedBeside(comparison, unite(found, measures));
}

// Each row's counterfactual, in the caller's order and units.
import { counted, InputError, type Notice, noticeAbout, parseOptions, quoted } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { counterfactuals } from "./model/counterfactuals.js";
import { directedFrom, endsOf } from "./model/possibilities.js";
import { hasOrder } from "./model/readings.js";
import type { Pair, Structure } from "./model/structure.js";
import { type WhatIfQuestion, whatIfQuestion } from "./questions.js";
import { columnsAsGiven, layoutOf } from "./rows.js";
import type { EffectStudy } from "./study.js";
import { inputNamed, numberFor, rangeNotices, unidentifiedNotice, unitNotices, wildNotices } from "./values.js";

export interface Counterfactuals {
  /** Every column of the graph. NaN marks a cell that is missing, or that a missing one leaves unknown. */
  columns: Record<string, Float64Array>;
  /** For each text column, the level that each of its numbers stands for. */
  levels: Record<string, Record<number, string>>;
  /** Each row's position in the caller's table: 0, 1, 2..., unless a long table was pivoted. */
  rows: Int32Array;
  /** The columns that were set, and those that follow from them. */
  changed: string[];
  /** For each of those that holds numbers, its mean as it was and as it would be, over the rows that have both. */
  means: { column: string; before: number; after: number }[];
  /** False where an undecided arrow or a confounded pair touches those. */
  identified: boolean;
  notices: Notice[];
}

/** The column's new value in each of the data set's rows, in the caller's units. */
function settingOf(study: EffectStudy, name: string, setting: WhatIfQuestion["set"][string]): [number, Float64Array] {
  const { variable, lag } = inputNamed(study, name);
  if (lag > 0)
    throw new InputError(`Set the column that ${quoted(name)} is the past of. Its lagged copies then follow.`);
  const { own } = study.units[variable];
  if (typeof setting !== "function")
    return [variable, new Float64Array(own.length).fill(numberFor(study, variable, setting))];
  if (!hasOrder(study.dataset.variables[variable])) {
    throw new InputError(`Column ${quoted(name)} has unordered levels, so it can only be set to one of them.`);
  }
  const set = (value: number, row: number): number => numberFor(study, variable, setting(value, study.sourceRows[row]));
  return [variable, own.map((value, row) => (Number.isNaN(value) ? value : set(value, row)))];
}

/** An arrow into a column that is set has no say, unless it may point the other way. */
function openPairs(
  { links, confounded }: Structure,
  changed: ReadonlyMap<number, unknown>,
  set: ReadonlyMap<number, unknown>,
): Pair[] {
  const carries = (from: number, to: number): boolean => changed.has(from) && !set.has(to);
  const eitherWay = ([a, b]: Pair): boolean => carries(a, b) || carries(b, a);
  const doubtful = links.filter((link) =>
    link.mayTurn ? eitherWay(endsOf(link)) : link.mayVanish && carries(...endsOf(link)),
  );
  return [...doubtful.map(endsOf), ...confounded.filter(eitherWay)];
}

function meansOf(before: Float64Array, after: Float64Array): { before: number; after: number } {
  const hasBoth = (_: number, row: number): boolean => !Number.isNaN(before[row] + after[row]);
  return { before: mean(before.filter(hasBoth)), after: mean(after.filter(hasBoth)) };
}

export function whatIfIn(study: EffectStudy, asked: WhatIfQuestion): Counterfactuals {
  parseOptions(whatIfQuestion, asked);
  const { units, dataset, positions } = study;
  const layout = layoutOf(study);
  const set = new Map(Object.entries(asked.set).map(([name, setting]) => settingOf(study, name, setting)));
  if (set.size === 0) throw new InputError("Nothing is set. Name a column and its value, such as { set: { x: 1 } }.");
  const structure = directedFrom(study.structure, Math.min(...set.keys()));
  const analysed = new Map(Array.from(set, ([variable, values]) => [variable, values.map(units[variable].toAnalysed)]));
  const changed = counterfactuals(study.worlds, structure, analysed);

  const unknown: string[] = [];
  const means: Counterfactuals["means"] = [];
  const asGiven = columnsAsGiven(study, layout);
  const columns = study.columns.map((name) => {
    const variable = positions.get(name) ?? -1;
    const [after, before, values] = [changed.get(variable), dataset.variables[variable].values, asGiven(name)];
    if (!after) return [name, values] as const;
    const { own, toOwn } = units[variable];
    const converted =
      set.get(variable) ?? after.map((value, row) => (value === before[row] ? own[row] : toOwn(value, row)));
    for (const [place, row] of layout.analysed.entries()) {
      if (row < 0 || converted[row] !== own[row]) values[place] = converted[row] ?? Number.NaN;
    }
    if (values.includes(Number.NaN)) unknown.push(name);
    if (hasOrder(dataset.variables[variable])) means.push({ column: name, ...meansOf(own, converted) });
    return [name, values] as const;
  });
  const open = openPairs(structure, changed, set);
  const notices = [
    ...(open.length > 0 ? [unidentifiedNotice(study, open, "These rows follow the graph as it is drawn.")] : []),
    ...[...set].flatMap(([variable, values]) =>
      rangeNotices(
        study,
        variable,
        values,
        ({ length }) => `It is set outside that in ${counted(length, "row")}, where`,
      ),
    ),
    ...noticeAbout(
      "unknown-cells",
      "Some cells are left empty, in rows that lack a value or were not analysed",
      unknown,
    ),
    ...noticeAbout(
      "set-aside",
      "The search set these aside, so they are left as they were",
      study.columns.filter((name) => study.unsearched.has(name)),
    ),
    ...unitNotices(study, positions.values()),
    ...wildNotices(study, changed.keys()),
  ];
  return {
    columns: Object.fromEntries(columns),
    levels: Object.fromEntries(
      [...study.levels].flatMap(([name, { texts }]) => (texts ? [[name, Object.fromEntries(texts)]] : [])),
    ),
    rows: layout.tableRows,
    changed: study.columns.filter((name) => changed.has(positions.get(name) ?? -1)),
    means,
    identified: open.length === 0,
    notices,
  };
}

// Each row's counterfactual, in the caller's order and units.

import { counted, InputError, type Notice, noticeAbout, parseOptions, quoted } from "@causeflow/core";
import { createRandom, deriveSeed, mean } from "@causeflow/numerics";
import { changesUnder, levelsUnder } from "./accumulate.js";
import { keptInKind } from "./kind.js";
import { counterfactuals } from "./model/counterfactuals.js";
import { remarksOn } from "./model/grounds.js";
import { directedFrom, isDoubtful } from "./model/possibilities.js";
import { hasOrder } from "./model/readings.js";
import { isObstacle } from "./model/remark.js";
import { atRest } from "./model/rest.js";
import type { Pair, Structure } from "./model/structure.js";
import { endsOf } from "./model/structure.js";
import type { Work } from "./model/work.js";
import { standingNotices } from "./notices.js";
import type { Value } from "./questions.js";
import { type WhatIfQuestion, whatIfQuestion } from "./questions.js";
import { columnsAsGiven, layoutOf } from "./rows.js";
import type { EffectStudy } from "./study.js";
import { inputNamed, numberFor, rangeNotices, unitNotices, wildNotices } from "./values.js";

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
  const { own, level } = study.units[variable];
  const checked = (value: Value): number => {
    const number = numberFor(study, variable, value);
    if (Number.isFinite(level?.toScale(number) ?? 0)) return number;
    throw new InputError(`Column ${quoted(name)} was analysed as returns, so it cannot be ${number}.`);
  };
  if (typeof setting !== "function") return [variable, new Float64Array(own.length).fill(checked(setting))];
  if (!hasOrder(study.dataset.variables[variable])) {
    throw new InputError(`Column ${quoted(name)} has unordered levels, so it can only be set to one of them.`);
  }
  return [
    variable,
    (level?.values ?? own).map((value, row) =>
      Number.isNaN(value) ? value : checked(setting(value, study.sourceRows[row])),
    ),
  ];
}

/** An arrow into a column that is set has no say, unless it may point the other way. */
function openPairs(
  structure: Structure,
  changed: ReadonlyMap<number, unknown>,
  set: ReadonlyMap<number, unknown>,
): Pair[] {
  const carries = (from: number, to: number): boolean => changed.has(from) && !set.has(to);
  const eitherWay = ([a, b]: Pair): boolean => carries(a, b) || carries(b, a);
  const doubtful = structure.links.filter((link) => {
    const [{ turns = 0, vanishes = 0 }, [source, target]] = [link, endsOf(link)];
    if (!carries(source, target)) return carries(target, source) && isDoubtful(turns);
    return isDoubtful(turns + vanishes) || (link.source.lag === 0 && structure.entangledWith(target).includes(source));
  });
  return [
    ...doubtful.map(endsOf),
    ...structure.hidden.flatMap(({ pair, arrow }) => (isDoubtful(arrow) && eitherWay(pair) ? [pair] : [])),
  ];
}

/** A variable's new values as analysed, in the caller's units and of the column's kind. */
function ownValues({ units, dataset, worlds }: EffectStudy, variable: number, after: Float64Array): Float64Array {
  const [{ own, toOwn, level }, { values: before }] = [units[variable], dataset.variables[variable]];
  const values = level
    ? levelsUnder(after, before, level, dataset)
    : after.map((value, row) => (value === before[row] ? own[row] : toOwn(value, row)));
  return keptInKind(level?.values ?? own, values, createRandom(deriveSeed(worlds[0].seed, "rounding", variable)));
}

function meansOf(before: Float64Array, after: Float64Array): { before: number; after: number } {
  const hasBoth = (_: number, row: number): boolean => !Number.isNaN(before[row] + after[row]);
  return { before: mean(before.filter(hasBoth)), after: mean(after.filter(hasBoth)) };
}

export function* whatIfIn(study: EffectStudy, asked: WhatIfQuestion): Work<Counterfactuals> {
  parseOptions(whatIfQuestion, asked);
  const { units, dataset, positions } = study;
  const layout = layoutOf(study);
  const set = new Map(Object.entries(asked.set).map(([name, setting]) => settingOf(study, name, setting)));
  if (set.size === 0) throw new InputError("Nothing is set. Name a column and its value, such as { set: { x: 1 } }.");
  const structure = directedFrom(study.structure, Math.min(...set.keys()));
  const analysed = new Map(
    Array.from(set, ([variable, values]) => {
      const { level, own, toAnalysed } = units[variable];
      return [variable, level ? changesUnder(values, own, level, dataset) : values.map(toAnalysed)];
    }),
  );
  const flow = atRest(structure, [...set.keys()]);
  const changed = yield* counterfactuals(study.worlds, flow, analysed);

  // The first level of a series has no change that leads to it, and is where the others start from.
  const keepsRest = units.some(({ level }) => level);
  const unknown: string[] = [];
  const means: Counterfactuals["means"] = [];
  const asGiven = columnsAsGiven(study, layout);
  const columns = study.columns.map((name) => {
    const variable = positions.get(name) ?? -1;
    const [after, values] = [changed.get(variable), asGiven(name)];
    if (!after) return [name, values] as const;
    const own = units[variable].level?.values ?? units[variable].own;
    const converted = set.get(variable) ?? ownValues(study, variable, after);
    for (const [place, row] of layout.analysed.entries()) {
      if (row < 0 ? !keepsRest : converted[row] !== own[row]) values[place] = converted[row] ?? Number.NaN;
    }
    if (values.includes(Number.NaN)) unknown.push(name);
    if (hasOrder(dataset.variables[variable])) means.push({ column: name, ...meansOf(own, converted) });
    return [name, values] as const;
  });
  const open = openPairs(structure, changed, set);
  const remarks = remarksOn(
    study.worlds[0],
    [...changed.keys()].filter((variable) => !set.has(variable)).map((variable) => flow.questionFor(variable)),
  );
  const identified = open.length === 0 && !remarks.some(isObstacle);
  const notices = [
    ...standingNotices(study, { identified, open, remarks }, "These rows follow the graph as it is drawn."),
    ...[...set]
      .filter(([variable]) => !units[variable].level)
      .flatMap(([variable, values]) =>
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
    ...unitNotices(
      study,
      [...positions.values()].filter((variable) => !units[variable].level),
    ),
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
    identified,
    notices,
  };
}

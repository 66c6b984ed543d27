// A total or a ratio says nothing that its parts do not, unless other columns follow it rather than them.

import type { Derivation } from "@causeflow/core";
import { listed, type Notice, quoted, remembered } from "@causeflow/core";
import { dot, evened, standardize, withPanels } from "@causeflow/numerics";
import { countDistinct, namesOf } from "@causeflow/read";
import { type Block, type Choice, eliminate, Fit, onObserved, selectForward, zeroFilled } from "@causeflow/regression";
import type { KindedColumn } from "./frame.js";
import { curvesOf } from "./noises.js";
import { findProducts, findTotals, type Total } from "./totals.js";

/** The columns that are tried as a total's effects, and as the other causes of each. */
const NEAREST = 8;
const LEVEL = 0.001;
const WORDING = { "exact-total": "total (a weighted sum)", "exact-product": "ratio or product" };

interface Identity {
  code: keyof typeof WORDING;
  total: string;
  parts: string[];
}

/** Two levels are a number in all but name, as in a set of dummies. */
function isNumeric({ type, kind, counted, values }: KindedColumn): boolean {
  return !counted && (kind === "continuous" || type === "number" || countDistinct(values, 3) === 2);
}

function beside(columns: readonly KindedColumn[], identities: readonly Identity[]): KindedColumn[] {
  const totals = new Set(identities.map(({ total }) => total));
  return columns.filter(({ name }) => !totals.has(name));
}

function identitiesAmong(columns: readonly KindedColumn[]): Identity[] {
  const named = (code: Identity["code"], found: Total[]): Identity[] =>
    found.map(({ total, parts }) => ({ code, total: total.name, parts: namesOf(parts).sort() }));
  const totals = named("exact-total", findTotals(columns));
  return [...totals, ...named("exact-product", findProducts(beside(columns, totals)))];
}

/** Standardized, with zeros at missing cells. */
const scoresOf = remembered((values: Float64Array) => zeroFilled(onObserved(values, standardize)));

function nearestTo(own: KindedColumn, columns: readonly KindedColumn[]): KindedColumn[] {
  return columns
    .map((column) => ({ column, closeness: Math.abs(dot(scoresOf(own.values), scoresOf(column.values))) }))
    .sort((a, b) => b.closeness - a.closeness)
    .slice(0, NEAREST)
    .map(({ column }) => column);
}

/** Undefined unless the total explains some column with fewer terms than its parts would. */
function derivationOf(
  total: KindedColumn,
  parts: readonly KindedColumn[],
  others: readonly KindedColumn[],
): Derivation | undefined {
  const blocks = new Map<KindedColumn, Block>();
  const blockOf = (column: KindedColumn): Block => {
    if (!blocks.has(column)) blocks.set(column, { columns: curvesOf(column) });
    return blocks.get(column) as Block;
  };
  const choice: Choice<KindedColumn> = { blockOf, levelOf: () => LEVEL };
  // A common cause of the parts goes best with their total too, but leaves them independent.
  const separatesParts = (column: KindedColumn): boolean => {
    const [alone, rest] = [Fit.of(parts[0].values), { columns: parts.slice(1).map(({ values }) => values) }];
    return alone.test(rest).pValue < LEVEL && alone.with([blockOf(column)]).test(rest).pValue > LEVEL;
  };
  const tried = [...new Set([total, ...parts].flatMap((member) => nearestTo(member, others)))];
  const sources = tried.map((effect) =>
    withPanels(() => {
      const rivals = nearestTo(
        effect,
        others.filter((other) => other !== effect),
      );
      const start = Fit.of(onObserved(effect.values, evened));
      const causes = eliminate(start, selectForward(start, [total, ...parts, ...rivals], choice, NEAREST), choice);
      const needed = parts.filter((part) => causes.includes(part));
      if (needed.length >= parts.length - 1 || separatesParts(effect)) return "parts";
      return causes.includes(total) ? "total" : "neither";
    }),
  );
  const bypassing = namesOf(tried.filter((_, at) => sources[at] === "parts"));
  return sources.includes("total") ? { parts: namesOf(parts).sort(), bypassing: bypassing.sort() } : undefined;
}

/**
 * The columns without the derived ones that have no effects of their own; the others are marked `derived`.
 * `measured` has the values of transformed columns as they were read, since a transform hides an identity.
 */
export function withDerived(
  columns: readonly KindedColumn[],
  measured: ReadonlyMap<string, Float64Array>,
  notices: Notice[],
): KindedColumn[] {
  const numeric = columns.filter(isNumeric);
  const asRead = identitiesAmong(
    numeric.map((column) => ({ ...column, values: measured.get(column.name) ?? column.values })),
  );
  const identities = [...asRead, ...(measured.size > 0 ? identitiesAmong(beside(numeric, asRead)) : [])];
  const [byName, inputs] = [new Map(columns.map((column) => [column.name, column])), beside(numeric, identities)];
  const causes = new Map<string, Derivation>();
  for (const { code, total, parts } of identities) {
    const own = inputs.filter(({ name }) => parts.includes(name));
    const others = inputs.filter((column) => !own.includes(column));
    // Of dummies that add up to one, none is the result of the others.
    const column = byName.get(total) as KindedColumn;
    const derived = own.length === parts.length && column.kind === "continuous" && derivationOf(column, own, others);
    if (derived) causes.set(total, derived);
    const outcome = derived
      ? "so they are its only causes. It has effects of its own"
      : "and no column follows it rather than them, so it is left unlinked. To analyse it, leave out one of them with --exclude";
    notices.push({
      code,
      message: `${quoted(total)} is an exact ${WORDING[code]} of ${listed(parts)}, ${outcome}.`,
      columns: [total, ...parts],
    });
  }
  const idle = identities.filter(({ total }) => !causes.has(total));
  return beside(columns, idle).map((column) =>
    causes.has(column.name) ? { ...column, derived: causes.get(column.name) } : column,
  );
}

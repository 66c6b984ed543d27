// Rows that are sorted, grouped or laid out by a design resemble their neighbours because of their keys. Once the other
// columns are given, their noises do not: only likeness between neighbouring noises shows a series.
import { indicatorColumns, present, type Variable } from "@causeflow/core";
import { dot, fenced, fitSpline, mean, sortedCopy, standardize, withPanels } from "@causeflow/numerics";
import { countDistinct } from "@causeflow/read";
import { amongMissing, type Block, codesOf, Fit, onObserved, selectForward, zeroFilled } from "@causeflow/regression";

/** A column that takes the same step this often, or nearly always goes the same way, lays the table out. */
const LAYOUT_SHARE = 0.45;
const ONE_WAY_SHARE = 0.85;
/** A key with no more values than this may give each a mean of its own. */
const MAX_LEVELS = 64;
/** Of a wide table, the keys and the other columns that are tried. */
const MAX_KEYS = 4;
const MAX_OTHERS = 12;
/** With fewer rows than this for each of its columns, a block would follow a walk as well as a design. */
const ROWS_PER_COLUMN = 4;
const ROWS_PER_BLOCK = 20;
const MAX_BLOCKS = 8;
/** Keys act together through the products of this many of their smoothest curves. */
const JOINT_CURVES = 4;
const BLOCK_LEVEL = 0.001;

type Ordered = Pick<Variable, "kind" | "values">;

/** The correlation of a column with itself `lag` rows before; 0 if it has none. */
export function autocorrelation(values: Float64Array, lag: number): number {
  const centre = mean(present(values));
  let products = 0;
  let squares = 0;
  for (let row = lag; row < values.length; row++) {
    const now = values[row] - centre;
    const then = values[row - lag] - centre;
    if (Number.isNaN(now + then)) continue;
    products += now * then;
    squares += (now * now + then * then) / 2;
  }
  return products / squares || 0;
}

/** Whether a column lays the rows out, as a group, a factor of a design or the key of a sort does. */
export function isKey({ kind, values }: Ordered): boolean {
  if (kind === "categorical") return true;
  const places = onObserved(values, codesOf);
  const steps = sortedCopy(present(places.subarray(1).map((place, row) => place - places[row])));
  const run = Math.floor(LAYOUT_SHARE * steps.length);
  const [rises, falls] = [steps.filter((step) => step > 0).length, steps.filter((step) => step < 0).length];
  return steps.some((step, at) => step === steps[at + run]) || Math.max(rises, falls) > ONE_WAY_SHARE * (rises + falls);
}

const levelsOf = (values: Float64Array): Float32Array[] => indicatorColumns(codesOf(values), MAX_LEVELS);

export function curvesOf({ kind, values }: Ordered): Float32Array[] {
  if (kind === "categorical") return levelsOf(values);
  return fitSpline(fenced(present(values))).columns.map((curve) => new Float32Array(amongMissing(values, curve)));
}

/** What the keys may do: each alone, and two together, along curves or with a mean for every cell. */
function keyBlocks(keys: readonly Ordered[]): Block[] {
  const means = (values: Float64Array): Block[] =>
    countDistinct(values, MAX_LEVELS + 1) <= MAX_LEVELS ? [{ columns: levelsOf(values) }] : [];
  const [curves, codes] = [keys.map(curvesOf), keys.map(({ values }) => codesOf(values))];
  const together = (a: number, b: number): Block[] => {
    const [first, second] = [a, b].map((key) => curves[key].slice(0, JOINT_CURVES));
    const products = first.flatMap((one) => second.map((other) => one.map((value, row) => value * other[row])));
    return [{ columns: products }, ...means(codes[a].map((code, row) => code * codes[a].length + codes[b][row]))];
  };
  return keys.flatMap(({ values }, a) => [
    { columns: curves[a] },
    ...means(values),
    ...keys.slice(0, a).flatMap((_, b) => together(a, b)),
  ]);
}

/** The noises of columns that are in the file's order. */
export class Noises {
  private readonly keyBlocks: Block[];
  private readonly others: { column: Ordered; scores: Float64Array; block?: Block }[];

  constructor(columns: readonly Ordered[]) {
    // Only a column whose own rows are alike can make another's so.
    const alike = columns
      .map((column) => ({ column, likeness: Math.abs(autocorrelation(column.values, 1)) }))
      .filter(({ column, likeness }) => likeness ** 2 * column.values.length > 9)
      .sort((a, b) => b.likeness - a.likeness)
      .map(({ column }) => column);
    const keys: Ordered[] = [];
    for (const column of alike) if (keys.length < MAX_KEYS && isKey(column)) keys.push(column);
    this.keyBlocks = keyBlocks(keys);
    this.others = alike
      .filter((column) => !keys.includes(column))
      .map((column) => ({ column, scores: zeroFilled(onObserved(column.values, standardize)) }));
  }

  /** What is left of `values`, which come from `column`, given the keys and the columns whose rows are more alike. */
  of(column: Ordered, values = column.values): Float64Array {
    const target = onObserved(values, (observed) => standardize(fenced(observed)));
    const place = this.others.findIndex((other) => other.column === column);
    const filled = zeroFilled(target);
    const nearest = this.others
      .slice(0, Math.max(0, place))
      .map((other) => ({ other, overlap: dot(other.scores, filled) }))
      .sort((a, b) => Math.abs(b.overlap) - Math.abs(a.overlap))
      .slice(0, MAX_OTHERS)
      .map(({ other }) => {
        other.block ??= { columns: curvesOf(other.column).slice(0, Math.ceil(values.length / ROWS_PER_BLOCK / 2)) };
        return other.block;
      });
    const blocks = [...this.keyBlocks, ...nearest].filter(
      ({ columns }) => columns.length * ROWS_PER_COLUMN <= values.length,
    );
    const most = Math.min(MAX_BLOCKS, Math.ceil(values.length / ROWS_PER_BLOCK));
    return withPanels(() => {
      const start = Fit.of(target);
      const chosen = selectForward(start, blocks, { blockOf: (block) => block, levelOf: () => BLOCK_LEVEL }, most);
      return start.with(chosen).residuals();
    });
  }
}

// The prepared table, as a contrast needs it.
import type { ContextVariable, Dataset, Design, Notice, Variable } from "@causeflow/core";
import { createMatcher, noticeAbout, present } from "@causeflow/core";
import { withTargetsFile } from "@causeflow/experiments";
import { mean } from "@causeflow/numerics";
import type { Prepared } from "@causeflow/prepare";
import { prepare, prepareOptionsShape } from "@causeflow/prepare";
import type { Data } from "@causeflow/read";
import { namesOf, type Table, toTable } from "@causeflow/read";
import type { Engine, Settings, State } from "@causeflow/stage";
import { levelsOf, settingsIn } from "@causeflow/stage";
import type { Inquiry, Span } from "../inquiry.js";

/** Preparing copies a table twice, so a larger one is taken a slab of columns at a time. */
const SLAB_CELLS = 8e6;

/** A variable less its mean, which single precision can then hold. */
export interface Measure {
  name: string;
  values: Float32Array;
  counted: boolean;
}

export interface Sample {
  rows: number;
  measures: Measure[];
  context: readonly ContextVariable[];
  design: Design;
  settings: Settings;
  notices: Notice[];
  /** False where the variables were chosen from among more. */
  hasAllGenes: boolean;
  /** What a search would start from, unless the table came in slabs. */
  study?: State;
}

function measureOf(name: string, values: Float64Array, counted = false): Measure {
  const centre = mean(present(values));
  const narrow = new Float32Array(values.length);
  for (let row = 0; row < values.length; row++) narrow[row] = values[row] - centre;
  return { name, values: narrow, counted };
}

/** Two levels count as the caller's own numbers, or as 0 and 1 by the alphabet. More have no mean. */
function measuresOf({ dataset, levels }: Pick<State, "dataset" | "levels">, notices: Notice[]): Measure[] {
  const hasMean = ({ name, kind }: Variable): boolean => kind === "continuous" || Boolean(levels?.get(name)?.ordered);
  const unordered = dataset.variables.filter((variable) => !hasMean(variable)).map(({ name }) => name);
  const lead = "Not compared, as categories have no mean (--adjust accounts for them)";
  notices.push(...noticeAbout("not-compared", lead, unordered.sort()));
  return dataset.variables.filter(hasMean).map(({ name, values, counted }) => {
    const numbers = levels?.get(name)?.numbers;
    return measureOf(name, numbers ? values.map((code) => numbers.get(code) ?? Number.NaN) : values, counted);
  });
}

function slabsOf(
  table: Table,
  { columns, exclude, adjust = [], condition, topVariance }: Settings,
  cells: number,
): string[][] {
  // Only conditions come in such numbers of rows, and the choice by variance needs all columns at once.
  if (condition === undefined || topVariance) return [];
  const match = createMatcher(namesOf(table.columns));
  const [chosen, left] = [columns ?? ["*"], [...exclude, ...adjust, condition]].map(
    (list) => new Set(list.flatMap(match)),
  );
  const names = namesOf(table.columns.filter(({ type }, at) => type === "number" && chosen.has(at) && !left.has(at)));
  const count = Math.min(Math.ceil((names.length * table.rows) / cells), names.length >> 1);
  return Array.from({ length: count }, (_, slab) => names.sort().filter((_, at) => at % count === slab));
}

/** The measures of a later slab, with their rows in the order of the first. */
function inOrderOf(first: Int32Array, own: Int32Array, measures: Measure[]): Measure[] {
  const places = new Map(Array.from(own, (row, at) => [row, at]));
  const order = first.map((row) => places.get(row) ?? -1);
  return measures.map(({ values, ...measure }) => {
    const moved = new Float32Array(order.length);
    for (let row = 0; row < order.length; row++) moved[row] = order[row] < 0 ? Number.NaN : values[order[row]];
    return { ...measure, values: moved };
  });
}

export async function takeSample(
  engine: Engine,
  data: Data,
  settings: Settings,
  inquiry: Inquiry,
  span: Span,
  slabCells: number = SLAB_CELLS,
): Promise<Sample> {
  const table = toTable(data);
  const slabs = slabsOf(table, settings, slabCells);
  const hasAllGenes = !settings.columns && !settings.topVariance && !table.depth;
  if (slabs.length < 2) {
    const study = await engine.study(table, settings);
    const { rows, context = [], design = {} } = study.dataset;
    const notices = [...study.notices];
    return {
      rows,
      context,
      design,
      study,
      hasAllGenes,
      settings: study.settings,
      notices,
      measures: measuresOf(study, notices),
    };
  }
  const notices: Notice[] = [];
  let frame: (Omit<Dataset, "variables"> & Pick<Prepared, "sourceRows">) | undefined;
  const measures = await inquiry.map(span, slabs, (columns) => {
    const prepared = prepare(table, { ...settingsIn(prepareOptionsShape, settings), columns });
    const { variables, ...rest } = prepared.dataset;
    frame ??= { ...rest, sourceRows: prepared.sourceRows };
    notices.push(...prepared.notices);
    const own = measuresOf({ dataset: prepared.dataset, levels: levelsOf(table, prepared) }, notices);
    return inOrderOf(frame.sourceRows, prepared.sourceRows, own);
  });
  const { rows = 0, context = [], design = {} } = frame ?? {};
  const withTargets = await withTargetsFile(settings, engine.host);
  return { rows, context, design, hasAllGenes, settings: withTargets, notices, measures: measures.flat() };
}

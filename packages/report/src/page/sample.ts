// The rows that a page holds for its plots.
import { type Dataset, gather, InputError, type Variable } from "@causeflow/core";
import { createRandom } from "@causeflow/numerics";
import { type Data, toTable } from "@causeflow/read";
import type { State } from "@causeflow/stage";
import { type Findings, unitsOf } from "../explanation/findings.js";
import { joined } from "../explanation/words.js";
import { accountedFor, allowingFor, studyOf } from "./allowance.js";
import { pack, packCategories } from "./pack.js";
import type { PackedColumn, ReportEdge } from "./payload.js";

/** Keeps the data in a page near 2.7 MB, unless that would leave too few rows for a fit. */
const MAX_CELLS = 500_000;
const LEAST_ROWS_KEPT = 300;
const NAMED_INPUTS = 6;

export interface Sample {
  columns: PackedColumn[];
  rows: number;
  /** The rows that were sampled from. */
  outOf: number;
}

/** A whole column, and what was taken out of it. */
interface Plotted extends Variable, Pick<PackedColumn, "lead" | "allowsFor"> {}

function allowed(variables: Variable[], inputs: readonly Variable[], names: string[]): Plotted[] {
  const rest = allowingFor(inputs);
  return variables.map((variable) =>
    variable.kind === "categorical" || names.length === 0
      ? variable
      : { ...variable, values: rest(variable.values), allowsFor: joined(names, NAMED_INPUTS) },
  );
}

/** For links within a row: what is left of each variable once the search's own accounting is done. */
async function presentColumns(findings: Findings, study: State, wanted: Set<string>): Promise<Plotted[]> {
  const names = findings.allowedFor();
  const { variables, context = [] } = names.length > 0 && wanted.size > 0 ? await accountedFor(study) : study.dataset;
  const byName = new Map(variables.map((variable) => [variable.name, variable]));
  return allowed(
    [...wanted].flatMap((name) => byName.get(name) ?? []),
    context,
    names,
  );
}

/** Gives a node's values in every row: for a lagged copy, those of its series so many steps earlier. */
function nodeReader(findings: Findings, { variables, design, rows }: Dataset): (name: string) => Variable[] {
  const steps = design?.step ?? design?.fileOrder ?? Float64Array.from({ length: rows }, (_, row) => row);
  const rowAt = new Map(Array.from(steps, (step, row) => [step, row]));
  const series = new Map(variables.map((variable) => [variable.name, variable]));
  return (name) => {
    const { column, lag } = findings.timeOf(name);
    const own = series.get(column);
    return own
      ? [{ ...own, name, values: steps.map((step) => own.values[rowAt.get(step - lag) ?? -1] ?? Number.NaN) }]
      : [];
  };
}

/** That accounting takes the leads out too, so each has two columns of its own, less all that else comes before. */
function leadColumns(findings: Findings, { dataset }: State, leads: ReportEdge[]): Plotted[] {
  const read = nodeReader(findings, dataset);
  const { condition, series } = dataset.design ?? {};
  const groups = Object.entries({ "the conditions": condition?.codes, "each subject's level": series }).flatMap(
    ([name, values]): Variable[] => (values ? [{ name, values, kind: "categorical" }] : []),
  );
  return leads.flatMap(({ key, ends }) => {
    const others = leads.filter((other) => other.directed && other.ends[1] === ends[1] && other.ends[0] !== ends[0]);
    const inputs = [...others.flatMap((other) => read(other.ends[0])), ...(dataset.context ?? []), ...groups];
    const names = inputs.map(({ name }) => name);
    return allowed(ends.flatMap(read), inputs, names).map((column) => ({ ...column, lead: key }));
  });
}

/**
 * One random sample of rows for the ends of the edges. Only what preparation takes for a variable is sampled, so an
 * identifier is left out even if the graph has it as a node.
 */
export async function sampleRows(
  findings: Findings,
  edges: ReportEdge[],
  data: Data,
  mostRows: number,
): Promise<Sample> {
  const table = toTable(data);
  const study = await studyOf(findings, table);
  const known = new Set([...study.nodes, ...table.columns].map(({ name }) => name));
  const absent = edges.flatMap(({ ends }) => ends).find((name) => !known.has(findings.timeOf(name).column));
  if (absent !== undefined) {
    throw new InputError(
      `The data has no variable ${JSON.stringify(absent)}. Give the table that the graph was found in, read in the same way.`,
    );
  }
  const isLead = ({ ends }: ReportEdge): boolean => ends.some((name) => findings.timeOf(name).lag > 0);
  const present = new Set(edges.flatMap((edge) => (isLead(edge) ? [] : edge.ends)));
  const whole = [
    ...(await presentColumns(findings, study, present)),
    ...leadColumns(findings, study, edges.filter(isLead)),
  ];
  const outOf = study.dataset.rows;
  const count = Math.min(outOf, mostRows, Math.max(LEAST_ROWS_KEPT, Math.floor(MAX_CELLS / whole.length)));
  const shuffled = createRandom(0).shuffled(Array(outOf).keys());
  const columns = whole.map(({ name, kind, values: all, lead, allowsFor }): PackedColumn => {
    const { column } = findings.timeOf(name);
    // The accounting may have left some rows out.
    const values = gather(all, shuffled.filter((row) => row < all.length).slice(0, count));
    if (kind === "categorical") return { ...packCategories(name, values, study.levels?.get(column)), lead };
    const units = unitsOf(study.nodeAttributes?.get(column)?.transform) ?? findings.unitsOf(name);
    return {
      ...pack(name, values),
      lead,
      allowsFor,
      units: allowsFor ? [units ?? [], "adjusted"].flat().join(", ") : units,
    };
  });
  return { columns, rows: count, outOf };
}

import type { RankedEdge } from "@causeflow/graph";
import { type AnyGraph, edgesOf } from "../edges.js";
import { flatten } from "../flat.js";
import { withHiddenCauses } from "../hidden.js";
import { withFeedback } from "../loops.js";

/** Text that a spreadsheet would run. Apostrophes before it count too, so that stripping one always undoes the guard. */
export const FORMULA = /^'*[=+\-@\t\r]/;

export const SEPARATORS = { csv: ",", tsv: "\t" } as const;
type Delimited = keyof typeof SEPARATORS;

/** A file that has these in its header, after the two ends and any probabilities, is ours. */
export const CSV_COLUMNS = [
  ...["directed", "decided", "provisional", "confidence", "basis"],
  ...["strength", "pValue", "rows", "linkStability", "directionStability"],
];
const LEADING_COLUMNS = ["source", "target", "probability", "linkProbability"];
const MORE_COLUMNS = ["doubts", "sign", "effect", "effectLow", "effectHigh", "hiddenCause", "feedback"];

export async function delimited(rows: unknown[][], format: Delimited): Promise<string> {
  const { default: Papa } = await import("papaparse");
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n", delimiter: SEPARATORS[format] })}\n`;
}

/** A row for each edge, feedback arrow, confounded pair and loading: the columns that are always there, and then any others. */
export function toCsv(result: AnyGraph, format: Delimited = "csv"): Promise<string> {
  const graph = withHiddenCauses(withFeedback(result), { pairs: "edges" });
  const rows = edgesOf(graph).map(({ key, source, target, directed, decided, provisional, lag, hiddenCause }) => {
    const share = hiddenCause === "factor" ? graph.getNodeAttribute(source, "share") : undefined;
    const own = flatten({ lag, factorShare: share, ...graph.getEdgeAttributes(key) });
    return new Map(Object.entries({ ...own, source, target, directed, decided, provisional }));
  });
  const titles = new Set([...LEADING_COLUMNS, ...CSV_COLUMNS, ...MORE_COLUMNS]);
  for (const cells of rows) for (const title of cells.keys()) titles.add(title);
  const fields = [...titles];
  return delimited([fields, ...rows.map((cells) => fields.map((field) => cells.get(field)))], format);
}

/** A ranking under the header that GRNBoost2 writes and pySCENIC reads. */
export function renderRanking(ranking: readonly RankedEdge[], format: Delimited = "csv"): Promise<string> {
  const rows = ranking.map(({ source, target, score }) => [source, target, score]);
  return delimited([["TF", "target", "importance"], ...rows], format);
}

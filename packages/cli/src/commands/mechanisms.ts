import { counted, grouped } from "@causeflow/core";
import { FORMULA, PICTURE_FORMATS } from "@causeflow/formats";
import { clusterMechanisms, type Mechanism, type MechanismClusters, mechanismOptionsShape } from "@causeflow/mixtures";
import type { Table } from "@causeflow/read";
import { renderMechanisms } from "@causeflow/report";
import Papa from "papaparse";
import { aligned, figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, logNotice, openTable, requireQuantities, takeColumns } from "../input.js";
import { mechanismOutputShape } from "../options.js";

const UNLABELLED = -1;

function ends(values: number[]): string {
  return `${figure(values[0])} to ${figure(values[values.length - 1])}`;
}

async function describe([cause, effect]: string[], { mechanisms, rows }: MechanismClusters): Promise<string> {
  const toRow = ({ rows: own, curve }: Mechanism, label: number): string[] => [
    `${label}`,
    grouped(own),
    ends(curve.cause),
    ends(curve.effect),
  ];
  return toText([
    `${cause} acts on ${effect} through ${counted(mechanisms.length, "mechanism")}, in ${counted(rows, "complete row")}.`,
    "",
    ...(await aligned([["label", "rows", `as ${cause} goes from`, `${effect} goes from`], ...mechanisms.map(toRow)])),
  ]);
}

/** Preparation reorders rows and may drop some; the labels go back to the file's order. */
function inFileOrder(result: MechanismClusters, sourceRows: Int32Array, rows: number): MechanismClusters {
  const labels = new Array<number>(rows).fill(UNLABELLED);
  const probabilities = new Array<number | null>(rows).fill(null);
  sourceRows.forEach((source, row) => {
    labels[source] = result.labels[row];
    probabilities[source] = result.probabilities[row];
  });
  return { ...result, labels, probabilities };
}

function toCsv({ labels, probabilities }: MechanismClusters, { rowNames }: Table): string {
  const rows = labels.map((label, row) => [
    rowNames?.[row] ?? row + 1,
    label === UNLABELLED ? null : label,
    probabilities[row],
  ]);
  const header = [rowNames ? "sample" : "row", "label", "probability"];
  return `${Papa.unparse([header, ...rows], { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const [paths, names] = [args.slice(0, -2), args.slice(-2)];
  const { output, format: shown } = pick(mechanismOutputShape, flags);
  const files = destinationsOf(output, [...PICTURE_FORMATS, "csv", "json", "table"], inputFiles(paths, flags));
  const { table, options } = await openTable(paths, flags, names);
  const prepared = takeColumns(table, names, options, log);
  requireQuantities(prepared);

  const [cause, effect] = prepared.variables;
  const result = await clusterMechanisms(cause.values, effect.values, pick(mechanismOptionsShape, flags));
  for (const notice of result.notices) logNotice(notice, log);
  const ordered = inFileOrder(result, prepared.sourceRows, table.rows);
  const notices = [...prepared.notices, ...result.notices];
  await deliver(
    (format) => {
      if (format === "table") return describe(names, result);
      if (format === "json") return toJson({ cause: cause.name, effect: effect.name, ...ordered, notices });
      if (format === "csv") return toCsv(ordered, table);
      return renderMechanisms(cause, effect, result, format);
    },
    { files, shown, log },
  );
  return EXIT.done;
}

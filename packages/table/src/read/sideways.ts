// Reads a table that has one variable in each row, and one sample in each column.
import { InputError } from "@causeflow/core";
import { type CellFormat, isMissingNumber } from "../cells/cell.js";
import { columnOf } from "../cells/column.js";
import { refuseOversize } from "../limits.js";
import { type Column, Table } from "../table.js";
import { noticeAbout, quoted } from "../wording.js";
import type { Layout } from "./layout.js";
import { holdsValues } from "./profile.js";
import { type Grid, toName } from "./rows.js";
import { withRowLabels } from "./upright.js";

/** Numbers that describe a gene and are not a sample, as featureCounts, RSEM and cBioPortal write them. */
const ANNOTATION =
  /^(chr(om(osome)?)?|start|end|stop|strand|width|((gene|effective).?)?length|entrez.*|gene.?(id|name|symbol)|symbol|description)$/i;
/** HTSeq's and STAR's counts of the reads that belong to no gene. */
const UNASSIGNED =
  /^(__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)|N_(unmapped|multimapping|noFeature|ambiguous))$/;

export function readSideways(body: Grid, { names, width, head }: Layout, format: CellFormat): Table {
  const positions = Array.from({ length: width }, (_, position) => position);
  const probed = head.slice(0, 30);
  const isEmpty = (position: number): boolean => probed.every(({ cells }) => isMissingNumber(cells[position] ?? ""));
  const [labels, ...rest] = positions.filter((position) => names?.[position] || !isEmpty(position));
  const isSample = (position: number): boolean =>
    !ANNOTATION.test(names?.[position] ?? "") && (holdsValues(probed, position) || isEmpty(position));
  // Annotations stand before the samples or after them. Text between samples is a fault, which its row will name.
  const samples = rest.slice(rest.findIndex(isSample), rest.findLastIndex(isSample) + 1);
  if (samples.length === 0) throw new InputError("With --transpose, no column after the first holds numbers.");
  const sampleNames = samples.map((position) => names?.[position] || `V${position + 1}`);
  const columns: Column[] = [];
  const unassigned: string[] = [];
  for (const { cells, line } of body()) {
    refuseOversize(samples.length, columns.length + 1);
    const name = toName(cells[labels]) || `line ${line}`;
    const locate = (sample: number): string => `line ${line} (sample ${quoted(sampleNames[sample])})`;
    if (UNASSIGNED.test(name)) unassigned.push(name);
    // Cloned, because a slice of a string keeps the whole piece of the file alive.
    else
      columns.push(
        columnOf(
          structuredClone(name),
          samples.map((position) => cells[position]),
          format,
          locate,
        ),
      );
  }
  const annotations = rest.filter((position) => position < samples[0] || position > samples[samples.length - 1]);
  const notices = [
    ...noticeAbout(
      "annotations",
      "Set aside as annotations, not samples",
      annotations.map((position) => names?.[position] ?? ""),
    ),
    ...noticeAbout("unassigned-reads", "Set aside as counts of reads that belong to no gene", unassigned),
  ];
  const table = withRowLabels(sampleNames, columns, format, (sample) => `the header's cell ${samples[sample] + 1}`);
  return new Table(table.columns, notices, table.rowNames, true);
}

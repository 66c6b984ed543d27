// Reads a table that has one variable in each row, and one sample in each column.
import { InputError, noticeAbout, quoted, sequence } from "@causeflow/core";
import { type CellFormat, isMissingNumber } from "../cells/cell.js";
import { columnOf } from "../cells/column.js";
import { parseNumber } from "../cells/numbers.js";
import { refuseOversize } from "../limits.js";
import { type Column, namesOf, Table } from "../table.js";
import { datedGenes, distinctGenes } from "./gene-names.js";
import type { Layout } from "./layout.js";
import { shapeOf } from "./profile.js";
import { type Body, toName } from "./rows.js";
import { withRowLabels } from "./upright.js";

/** Numbers that describe a gene and are not a sample, as featureCounts, RSEM and cBioPortal write them. */
const ANNOTATION =
  /^(chr(om(osome)?)?|start|end|stop|strand|width|((gene|effective).?)?length|entrez.*|gene.?(id|name|symbol)?|symbol|description)$/i;
const GENE_ID = /^(entrez|ensembl)|id$/i;
/** HTSeq's and STAR's counts of the reads that belong to no gene. */
const UNASSIGNED =
  /^(__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)|N_(unmapped|multimapping|noFeature|ambiguous))$/;

/** Enough rows to tell which columns hold numbers. */
const PROBED_ROWS = 30;

interface Roles {
  /** The column of the variables' names. */
  labels: number;
  samples: number[];
  annotations: number[];
}

function findRoles({ names, width, head }: Layout): Roles {
  const probed = head.slice(0, PROBED_ROWS);
  const isEmpty = (position: number): boolean => probed.every(({ cells }) => isMissingNumber(cells[position] ?? ""));
  const isSample = (position: number): boolean =>
    !ANNOTATION.test(names?.[position] ?? "") && (shapeOf(probed, position) !== undefined || isEmpty(position));
  const used = [...sequence(width)].filter((position) => names?.[position] || !isEmpty(position));
  // Whole numbers can name genes, but fractions are measurements, and then the names are elsewhere.
  const startsWithData =
    probed.some(({ cells }) => parseNumber(cells[used[0]] ?? "", "point") % 1) && isSample(used[0]);
  const labels = startsWithData ? used.find((position) => !isSample(position)) : used[0];
  if (labels === undefined) throw new InputError("With --transpose, the first column must name the variables.");
  const rest = used.filter((position) => position !== labels);
  // Annotations stand before the samples or after them. Text between samples is a fault, which its row will name.
  const [first, last] = [rest.findIndex(isSample), rest.findLastIndex(isSample)];
  if (first < 0) throw new InputError("With --transpose, no column after the first holds numbers.");
  return {
    labels,
    samples: rest.slice(first, last + 1),
    annotations: [...rest.slice(0, first), ...rest.slice(last + 1)],
  };
}

export async function readSideways({ body, rows, watch }: Body, layout: Layout, format: CellFormat): Promise<Table> {
  const { labels, samples, annotations } = findRoles(layout);
  const heading = (position: number): string => layout.names?.[position] || `V${position + 1}`;
  const columns: Column[] = [];
  const unassigned: string[] = [];
  const idColumn = annotations.find((position) => GENE_ID.test(heading(position)));
  const ids: string[] = [];
  for (const { cells, line } of body()) {
    if (watch.isDue()) await watch.reach(columns.length / rows);
    refuseOversize(samples.length, columns.length + 1);
    // Cloned, because a slice of a string keeps the whole piece of the file alive.
    const name = structuredClone(toName(cells[labels]));
    const locate = (sample: number): string => `line ${line} (sample ${quoted(heading(samples[sample]))})`;
    const column = columnOf(
      name || `line ${line}`,
      samples.map((position) => cells[position]),
      format,
      locate,
    );
    if (UNASSIGNED.test(name)) unassigned.push(name);
    else if (name || column.type === "number") {
      columns.push(column);
      if (idColumn !== undefined) ids.push(structuredClone(toName(cells[idColumn])));
    }
  }
  const { names, aliases, notices: renamed } = distinctGenes(namesOf(columns), ids);
  const distinct = columns.map((column, at) => (column.name === names[at] ? column : { ...column, name: names[at] }));
  const notices = [
    ...renamed,
    ...datedGenes(names),
    ...noticeAbout("annotations", "Set aside as annotations, not samples", annotations.map(heading)),
    ...noticeAbout("unassigned-reads", "Set aside as counts of reads that belong to no gene", unassigned),
  ];
  const locateHeading = (sample: number): string => `the header's cell ${samples[sample] + 1}`;
  const table = withRowLabels(samples.map(heading), distinct, format, locateHeading);
  return new Table(table.columns, notices, table.rowNames, true, undefined, aliases);
}

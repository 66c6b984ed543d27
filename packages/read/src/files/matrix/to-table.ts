// Turns the chosen genes and cells of a matrix into a table.

import { createMatcher, refuseAll, unknownColumn } from "@causeflow/core";
import { MAX_PANEL } from "../../depth.js";
import { refuseMatrix } from "../../limits.js";
import { type Column, markDuplicates, Table } from "../../table.js";
import { datedGenes } from "../gene-names.js";
import type { ReadSettings } from "../options.js";
import { joinSampleSheet } from "../sample-sheet.js";
import type { Watch } from "../watch.js";
import { parseConditions, rowsMeeting, takeRows } from "../where.js";
import { chooseGenes, sharedTransform, type Wishes } from "./choose.js";
import { featureNames, findGenes } from "./features.js";
import { asksForGuides, withGuides } from "./guides.js";
import type { Matrix } from "./matrix.js";
import { survey, type View } from "./passes.js";

/** The names of the columns that shape the analysis without being variables. */
function designNames({ adjust = [], condition, series }: ReadSettings): string[] {
  return [...adjust, ...[condition, series].filter((name) => name !== undefined)];
}

/** The chosen cells, with the annotations that were asked for, and each one's place in the matrix. */
function chooseCells(
  matrix: Matrix,
  sheet: Table | undefined,
  settings: ReadSettings,
): { cells: Table; positions: Int32Array } {
  const { obs = [], columns = [], where = [] } = settings;
  const sheetNames = new Set(sheet?.columns.map(({ name }) => name));
  const names = [...matrix.annotations.keys()].filter((name) => !sheetNames.has(name));
  const match = createMatcher(names);
  refuseAll(obs.filter((name) => match(name).length === 0).map((name) => `In obs: ${unknownColumn(name, names)}`));
  const genes = new Set(matrix.geneNames);
  // A wildcard in --columns stands for genes only.
  const named = [...columns.filter((name) => !name.includes("*")), ...designNames(settings)];
  const wanted = new Set([...obs, ...named.filter((name) => !genes.has(name))].flatMap(match).map((at) => names[at]));
  const conditions = parseConditions(where, [...names, ...sheetNames]);
  const needed = names.filter((name) => wanted.has(name) || conditions.some((condition) => condition.name === name));
  const own = new Table(
    needed.flatMap((name) => matrix.annotations.get(name)?.() ?? []),
    [],
    matrix.cellNames,
    true,
  );
  const all = sheet ? joinSampleSheet(own, sheet) : own;
  const positions = rowsMeeting(all, conditions);
  const kept = all.columns.filter(({ name }) => wanted.has(name) || sheetNames.has(name));
  return { cells: takeRows(all.with({ columns: kept }), positions), positions };
}

function wishesOf(
  names: string[],
  aliases: Map<string, string[]>,
  isGene: Uint8Array,
  others: string[],
  conditions: readonly string[],
  settings: ReadSettings,
): Wishes & { named: number[]; leftOut: Set<number> } {
  const { columns, exclude = [], around = [], regulators = [] } = settings;
  const [match, matchOthers] = [createMatcher(names), createMatcher(others)];
  const genesOf = (patterns: string[]): number[] =>
    patterns.flatMap((pattern) => aliases.get(pattern) ?? pattern).flatMap(match);
  const isUnknown = (pattern: string): boolean => genesOf([pattern]).length + matchOthers(pattern).length === 0;
  const required = [...(columns ?? []), ...exclude, ...around, ...designNames(settings)];
  refuseAll(required.filter(isUnknown).map((name) => unknownColumn(name, [...names, ...others])));
  const pinned = genesOf(designNames(settings));
  const leftOut = new Set([...genesOf(exclude), ...pinned]);
  const offered = columns ? [...new Set(genesOf(columns))] : [...names.keys()].filter((gene) => isGene[gene]);
  return {
    candidates: offered.filter((gene) => !leftOut.has(gene)),
    pinned,
    leftOut,
    spared: new Set(genesOf([...regulators, ...(settings.keep ?? []), ...conditions])),
    foci: genesOf(around),
    regulators: new Set(genesOf(regulators)),
    named: genesOf([...(columns ?? []), ...exclude]),
  };
}

export async function matrixTable(
  stored: Matrix,
  sheet: Table | undefined,
  settings: ReadSettings,
  whole: Watch,
): Promise<Table> {
  refuseMatrix(stored.cellNames.length, stored.geneNames.length);
  const calling = asksForGuides(stored, sheet, settings) ? 1 / 4 : 0;
  const matrix = calling ? await withGuides(stored, settings.condition as string, whole.part(0, calling)) : stored;
  const watch = whole.part(calling, 1);
  const { cells, positions } = chooseCells(matrix, sheet, settings);
  const notices = [...matrix.notices, ...cells.notices];
  const isGene = findGenes(matrix, notices);
  const { names, aliases, notices: renamed } = featureNames(matrix, isGene);
  notices.push(...renamed, ...datedGenes(names));
  const others = [...matrix.annotations.keys(), ...cells.columns.map(({ name }) => name)];
  const conditions = cells.columns.find(({ name }) => name === settings.condition)?.levels ?? [];
  const wishes = wishesOf(names, aliases, isGene, others, conditions, settings);
  for (const gene of wishes.leftOut) isGene[gene] = 0;
  const rowOf = new Int32Array(matrix.cellNames.length).fill(-1);
  for (const [row, cell] of positions.entries()) rowOf[cell] = row;
  const view: View = { matrix, rows: positions.length, rowOf, isGene };
  const choosing = settings.topVariance || wishes.foci.length > 0 ? 2 / 3 : 1 / 2;
  const kept = await chooseGenes(view, wishes, settings, watch.part(0, choosing), notices);
  if (!view.weights) await survey(view, [], watch.part(0, choosing));
  const { columns, depth, weighted = depth, isCounts } = await survey(view, kept, watch.part(choosing, 1));
  const all = [...isGene.keys()].filter((gene) => isGene[gene]);
  const panel = all.length > MAX_PANEL ? undefined : (await survey(view, all, watch.part(1, 1))).columns;
  const genes = kept.map((gene, slot): Column => ({ name: names[gene], type: "number", values: columns[slot] }));
  const keptGenes = new Set(kept);
  for (const gene of wishes.named) if (!keptGenes.has(gene)) aliases.set(names[gene], []);
  const keptNames = new Set(genes.map(({ name }) => name));
  return cells.with({
    columns: markDuplicates([...genes, ...cells.columns]),
    notices: notices.map((notice) => ({
      ...notice,
      columns: notice.code === "sample-sheet" ? notice.columns : notice.columns.filter((name) => keptNames.has(name)),
    })),
    depth: isCounts || sharedTransform(settings).endsWith("cpm") ? { totals: depth, weighted, panel } : undefined,
    aliases: new Map([...aliases].map(([alias, heirs]) => [alias, heirs.filter((name) => keptNames.has(name))])),
  });
}

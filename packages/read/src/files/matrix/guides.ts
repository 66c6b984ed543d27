// Gives each cell of a screen its condition, from the matrix's own counts of guides.

import { counted, grouped, InputError, quoted } from "@causeflow/core";
import { PLAIN_FORMAT } from "../../cells/cell.js";
import { textColumn } from "../../cells/text-column.js";
import type { Column } from "../../table.js";
import { namesOf, type Table } from "../../table.js";
import type { ReadSettings } from "../options.js";
import type { Watch } from "../watch.js";
import type { Tally } from "./guide-calls.js";
import { carrierThresholds } from "./guide-calls.js";
import type { Matrix } from "./matrix.js";

const GUIDE_TYPE = /crispr|guide|grna/i;
/** The first guess: a cell carries each guide that has this share of its commonest one's count. */
const LIKELY_SHARE = 0.1;
/** A combination that was meant is in at least this many cells. */
const MIN_COMBINED_CELLS = 10;

/** Visits each cell's count of each guide that it has any of. */
type Visit = (cell: number, guide: number, count: number) => void;

/** Whether the matrix has guides, and `condition` is the name of nothing else. */
export function asksForGuides(matrix: Matrix, sheet: Table | undefined, { condition }: ReadSettings): boolean {
  if (condition === undefined || !matrix.featureTypes?.some((type) => GUIDE_TYPE.test(type))) return false;
  return ![...matrix.annotations.keys(), ...namesOf(sheet?.columns ?? []), ...matrix.geneNames].includes(condition);
}

/** The guides' counts are a small part of the matrix, and are held so that it is walked only once. */
async function guideCounts(matrix: Matrix, features: number[], watch: Watch): Promise<(visit: Visit) => void> {
  const guideOf = new Int32Array(matrix.geneNames.length).fill(-1);
  for (const [guide, feature] of features.entries()) guideOf[feature] = guide;
  const held: Int32Array[] = [];
  for await (const { cells, genes, values, length } of matrix.blocks(watch)) {
    const triples: number[] = [];
    for (let entry = 0; entry < length; entry++) {
      const [guide, count] = [guideOf[genes[entry]], values[entry]];
      if (guide < 0 || count === 0) continue;
      if (count < 0 || !Number.isInteger(count)) {
        throw new InputError(
          "Guides are assigned from their counts, and this matrix holds other values. Choose the counts with --layer.",
        );
      }
      triples.push(cells[entry], guide, count);
    }
    held.push(new Int32Array(triples));
  }
  return (visit) => {
    for (const triples of held)
      for (let at = 0; at < triples.length; at += 3) visit(triples[at], triples[at + 1], triples[at + 2]);
  };
}

function tallied(eachCount: (visit: Visit) => void, guides: number, cells: number): Tally[][] {
  const most = new Int32Array(cells);
  eachCount((cell, _, count) => {
    most[cell] = Math.max(most[cell], count);
  });
  const tallies = Array.from({ length: guides }, () => new Map<number, Tally>());
  eachCount((cell, guide, count) => {
    const tally = tallies[guide].get(count) ?? { count, cells: 0, carriers: 0 };
    tally.cells++;
    if (count >= LIKELY_SHARE * most[cell]) tally.carriers++;
    tallies[guide].set(count, tally);
  });
  return tallies.map((own) => [...own.values()].sort((a, b) => a.count - b.count));
}

/** Where most cells have one guide, a combination that few cells share is two cells in a droplet, and gets no label. */
function conditionsOf(carried: string[][]): { cells: string[]; several: number; doublets: number } {
  const labels = carried.map((own) => own.toSorted().join("+"));
  const sizes = new Map<string, number>();
  for (const label of labels) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  const combined = labels.filter((_, cell) => carried[cell].length > 1);
  const isSingly = 2 * combined.length < labels.length - (sizes.get("") ?? 0);
  const rare = isSingly ? combined.filter((label) => (sizes.get(label) ?? 0) < MIN_COMBINED_CELLS) : [];
  const dropped = new Set(rare);
  return {
    cells: labels.map((label) => (dropped.has(label) ? "" : label)),
    several: combined.length - rare.length,
    doublets: rare.length,
  };
}

/** The matrix with a column `name`: each cell's guide, "A+B" for two, and missing for none. */
export async function withGuides(matrix: Matrix, name: string, watch: Watch): Promise<Matrix> {
  const { cellNames, geneNames, featureTypes = [], guideTargets } = matrix;
  const features = [...featureTypes.keys()].filter((feature) => GUIDE_TYPE.test(featureTypes[feature]));
  // A guide with a mere serial number goes by its target.
  const labels = features.map((feature) => {
    const target = guideTargets?.[feature] ?? "";
    return geneNames[feature].includes(target) ? geneNames[feature] : target;
  });
  const eachCount = await guideCounts(matrix, features, watch);
  const thresholds = carrierThresholds(tallied(eachCount, features.length, cellNames.length), cellNames.length);
  const carried = cellNames.map((): string[] => []);
  eachCount((cell, guide, count) => {
    if (count >= thresholds[guide] && !carried[cell].includes(labels[guide])) carried[cell].push(labels[guide]);
  });
  const { cells, several, doublets } = conditionsOf(carried);
  const assigned = cells.filter(Boolean).length;
  if (assigned === 0) throw new InputError("No cell has more copies of a guide than stray ones explain.");
  const message =
    `The column ${quoted(name)} holds the guides that each cell has more copies of than stray ones explain: ` +
    `one in ${counted(assigned - several, "cell")}, and several in ${grouped(several)}. ` +
    `It is missing for ${grouped(cells.length - assigned - doublets)} with none, and ${counted(doublets, "likely doublet")}.`;
  const column: Column = { ...textColumn(name, cells, PLAIN_FORMAT), fromSampleSheet: true };
  return {
    ...matrix,
    annotations: new Map([...matrix.annotations, [name, () => column]]),
    notices: [...matrix.notices, { code: "guide-calls", message, columns: [] }],
  };
}

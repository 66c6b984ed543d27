import { InputError, quoted } from "@causeflow/core";
import { readCells } from "@causeflow/read";
import type { Targets } from "./plan.js";

const words = (alternatives: string): RegExp =>
  new RegExp(`^(${alternatives})s?([ _.-]?(names?|ids?|symbols?|\\d+))?$`, "i");
const CONDITION_HEADER = words("condition|level|guide|s?g[ _-]?rna|perturbation|treatment|drug|regime|intervention");
/** In order of preference. */
const TARGET_HEADERS = [words("target([ _.-]?gene)?"), words("gene|variable|column|node|protein")];
const NO_TARGET = /^(|-|na|n\/a|nan|null|none|control|ctrl|non[ _-]?targeting)$/i;
const UNKNOWN_TARGET = /^(\?|unknown)$/i;

/**
 * Reads `condition,target` rows. A header is optional, and may pick the two from further columns. A condition may have
 * several rows, or several targets in a cell. `column` is the name of the table's own column of conditions.
 */
export async function parseTargets(text: string, path: string, column: string): Promise<Targets> {
  const rows = await readCells(text.replace(/^\uFEFF/, "").replace(/^#.*$/gm, ""));
  const header = rows[0]?.cells ?? [];
  const isTarget = TARGET_HEADERS.find((pattern) => header.some((cell) => cell !== column && pattern.test(cell)));
  const targetAt = header.findIndex((cell) => cell !== column && isTarget?.test(cell));
  const conditionAt = header.includes(column)
    ? header.indexOf(column)
    : header.findIndex((cell) => CONDITION_HEADER.test(cell));
  const hasHeader = targetAt >= 0 || (conditionAt >= 0 && header[conditionAt] === column);
  const body = rows.slice(hasHeader ? 1 : 0);
  if (body.length === 0 || rows.every(({ cells }) => cells.length < 2)) {
    throw new InputError(`${quoted(path)} has no condition,target rows, such as "drugA,TP53".`);
  }
  const labelAt = hasHeader && conditionAt >= 0 ? conditionAt : targetAt === 0 ? 1 : 0;
  const targets = new Map<string, Set<string>>();
  // R writes row numbers, under a header that is one cell short.
  const isNumbered =
    hasHeader && body.every(({ cells }, row) => cells.length > header.length && cells[0] === `${row + 1}`);
  for (const { cells: written, line } of body) {
    const cells = written.slice(isNumbered ? 1 : 0);
    if (!cells[labelAt]) throw new InputError(`Line ${line} of ${quoted(path)} names no condition.`);
    // Cells beyond the header are further targets.
    const named = cells.filter(
      (_, at) => at !== labelAt && (targetAt < 0 || at >= header.length || isTarget?.test(header[at])),
    );
    if (named.some((cell) => UNKNOWN_TARGET.test(cell))) continue;
    const known = targets.get(cells[labelAt]) ?? new Set();
    for (const cell of named) if (!NO_TARGET.test(cell)) known.add(cell);
    targets.set(cells[labelAt], known);
  }
  return Object.fromEntries([...targets].map(([level, names]) => [level, [...names]]));
}

// What surveys, weather stations and data libraries write for a missing number: 999, -9, -99.99 and the like.
import { extent, type Notice, noticeAbout } from "@causeflow/core";
import type { Column } from "@causeflow/read";
import { tally } from "@causeflow/read";

/** Nines, of which the last may be a 7 or an 8 where a survey tells refusals from don't-knows. */
const CODE = /^(-9*[789]|9+[789]|-?99+\.9+|-9\.99+)$/;
/** A value that comes this often beyond all the others is no outlier. */
const REPEATED = 3;
/** How far beyond the others, as a share of their range, a repeated code lies at the least. */
const REPEATED_GAP = 0.25;

function looksLikeCode(value: number): boolean {
  return CODE.test(`${value}`);
}

/** The codes at one end of `sorted`, which runs from that end inwards. */
function codesAtEnd(sorted: readonly number[], counts: Map<number, number>, otherEnd: number): number[] {
  let found: number[] = [];
  let rows = 0;
  for (let at = 0; at < sorted.length && looksLikeCode(sorted[at]); at++) {
    const [code, next] = [sorted[at], sorted[at + 1]];
    rows += counts.get(code) ?? 0;
    const [gap, range] = [Math.abs(code - next), Math.abs(next - otherEnd)];
    if (!(range > 0)) break;
    // A short code, met once, is as likely a true outlier.
    const isTelling = rows >= REPEATED || code <= -99 || code >= 999;
    // A negative code among amounts stands out however large they are.
    const isApart =
      gap > range ||
      (sorted[0] <= -9 && next >= 0) ||
      (rows >= REPEATED && gap > REPEATED_GAP * range && Math.abs(code) > 9);
    if (isTelling && isApart) found = sorted.slice(0, at + 1);
  }
  return found;
}

function codesIn(values: Float64Array): number[] {
  if (!extent(values).some(looksLikeCode)) return [];
  const counts = tally(values);
  const rising = [...counts.keys()].sort((a, b) => a - b);
  const falling = rising.toReversed();
  // One end is judged against the other without its codes, or each would hide the other.
  const innerEnd = (sorted: number[]): number => sorted.find((value) => !looksLikeCode(value)) ?? Number.NaN;
  const low = codesAtEnd(rising, counts, innerEnd(falling));
  return [...low, ...codesAtEnd(falling, counts, innerEnd(rising))];
}

/** The columns with such codes as missing cells, where they lie far from all else. `kept` names those to leave alone. */
export function withoutSentinels(columns: readonly Column[], kept: ReadonlySet<string>, notices: Notice[]): Column[] {
  const coded: string[] = [];
  const seen = new Set<number>();
  const cleaned = columns.map((column) => {
    const codes = column.type === "number" && !kept.has(column.name) ? codesIn(column.values) : [];
    if (codes.length === 0) return column;
    coded.push(column.name);
    for (const code of codes) seen.add(code);
    return { ...column, values: column.values.map((value) => (codes.includes(value) ? Number.NaN : value)) };
  });
  const codes = [...seen].sort((a, b) => a - b).join(" or ");
  const lead = `The code ${codes}, far from all other values, is taken as missing (--keep-codes NAMES keeps it as a number)`;
  notices.push(...noticeAbout("missing-code", lead, coded));
  return cleaned;
}

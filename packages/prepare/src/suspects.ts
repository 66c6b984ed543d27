// In a table too wide to fit all at once, picks the small groups of columns that could hold a total and its parts.

import { gather, sequence } from "@causeflow/core";
import { dot, standardize } from "@causeflow/numerics";
import { byName } from "./frame.js";
import { probeRows, type Term } from "./relation.js";

/** Parts and their total tend to be neighbours by name. */
const RUN_LENGTH = 32;
/** Up to this many columns, each is compared with every other; beyond it, only those whose names suggest a total. */
const MAX_SUSPECTS = 500;
const TOTAL_NAME = /total|sum/i;
/** A total of up to about five parts correlates this much with each. */
const MIN_CORRELATION = 0.3;
const MAX_COMPANIONS = 10;

/** Overlapping runs of columns in name order. */
export function runsOf(columns: Term[]): Term[][] {
  const sorted = columns.toSorted(byName);
  const step = RUN_LENGTH / 2;
  const count = Math.max(1, Math.ceil((columns.length - RUN_LENGTH) / step) + 1);
  return Array.from({ length: count }, (_, run) => sorted.slice(run * step, run * step + RUN_LENGTH));
}

/** Each suspect, with the columns that it correlates with most. */
export function companionsOf(columns: Term[]): Term[][] {
  const suspects = sequence(columns.length)
    .filter((index) => columns.length <= MAX_SUSPECTS || TOTAL_NAME.test(columns[index].name))
    .subarray(0, MAX_SUSPECTS);
  if (suspects.length === 0) return [];
  const rows = probeRows(sequence(columns[0].values.length), 0);
  const probes = columns.map(({ values }) => {
    const probe = gather(values, rows);
    const filler = probe.find((value) => !Number.isNaN(value)) ?? 0;
    return standardize(probe.map((value) => (Number.isNaN(value) ? filler : value)));
  });
  return Array.from(suspects, (suspect) => {
    const close: { index: number; correlation: number }[] = [];
    for (let index = 0; index < probes.length; index++) {
      const correlation = Math.abs(dot(probes[index], probes[suspect])) / rows.length;
      if (correlation >= MIN_CORRELATION) close.push({ index, correlation });
    }
    return close
      .sort((a, b) => b.correlation - a.correlation)
      .slice(0, MAX_COMPANIONS + 1)
      .sort((a, b) => a.index - b.index)
      .map(({ index }) => columns[index]);
  }).filter((group) => group.length > 2);
}

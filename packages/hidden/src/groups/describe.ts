import type { Group } from "@causeflow/core";
import type { FeatureStore } from "@causeflow/independence";
import { continuousVariables } from "../correlations.js";

/** A group is described by its largest shifts: this many at the most, of this many standard errors. */
const MOST_SHIFTS = 10;
const SIGNIFICANCE = 3;

/** The groups as a result gives them, the largest first, and each row's place among them. */
export function describeGroups(store: FeatureStore, drawn: Int32Array): { codes: number[]; groups: Group[] } {
  const members = new Map<number, number[]>();
  for (const [row, code] of drawn.entries()) members.get(code)?.push(row) ?? members.set(code, [row]);
  const sorted = [...members].sort(([, a], [, b]) => b.length - a.length);
  const means = continuousVariables(store.dataset).map((column) => {
    const { name, values } = store.dataset.variables[column];
    const trend = store.trendOf(column);
    const ofGroups = sorted.map(([, rows]) => {
      const seen = rows.filter((row) => !Number.isNaN(values[row]));
      const shift = seen.reduce((sum, row) => sum + trend[row], 0) / seen.length;
      return Math.abs(shift) * Math.sqrt(seen.length) > SIGNIFICANCE ? shift : 0;
    });
    return { name, ofGroups };
  });
  const groups = sorted.map(([, rows], at) => {
    const shifts = means
      .filter(({ ofGroups }) => ofGroups[at] !== 0)
      .sort((a, b) => Math.abs(b.ofGroups[at]) - Math.abs(a.ofGroups[at]))
      .slice(0, MOST_SHIFTS)
      .map(({ name, ofGroups }) => [name, Number(ofGroups[at].toFixed(2))]);
    return { name: `group ${at + 1}`, rows: rows.length, shifts: Object.fromEntries(shifts) };
  });
  const order = sorted.map(([code]) => code);
  return { codes: Array.from(drawn, (code) => order.indexOf(code)), groups };
}

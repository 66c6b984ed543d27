import { censusOf, type Design, gather } from "@causeflow/core";
import { subtractLevelMeans } from "@causeflow/numerics";
import { type Groups, isFixedWithin } from "@causeflow/regression";

/** In histories of more rows than this, the bias that their intercepts cause is too slight to mend. */
const LONGEST_HISTORY = 100;

/** Groups that are short histories, with the earlier and the later half of each. Undefined if they are too short to halve. */
export function withHalves(groups: Groups, rows: Int32Array, { series, step }: Design = {}): Groups | undefined {
  if (!series || !step || rows.length > LONGEST_HISTORY * groups.count) return groups;
  const [members, fromMiddle] = [new Float64Array(groups.codes), gather(step, rows)];
  if (!isFixedWithin(gather(series, rows), members)) return groups;
  subtractLevelMeans(fromMiddle, [members]);
  const { codes, levels } = censusOf(fromMiddle.map((steps, row) => 2 * members[row] + Number(steps > 0)));
  return 2 * (rows.length - levels.length) < groups.count
    ? undefined
    : { ...groups, halves: { codes, count: levels.length } };
}

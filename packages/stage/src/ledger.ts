// What the stages have measured. They only add to it; the verdict alone reads it.
import { cached, toDigits } from "@causeflow/core";
import { pairName } from "@causeflow/graph";

/** Figures by name, each of about unit size and free of the columns' units. One that is absent counts as 0. */
export type Measures = Record<string, number>;

/** All that is known of two nodes. */
export interface PairRecord {
  ends: readonly [string, string];
  /** What holds either way round. */
  shared: Measures;
  /** What bears on each end being the cause of the other. */
  sides: readonly [Measures, Measures];
  /** The log odds that the first end is the cause, where a test that the caller chose has the last word. */
  word?: number;
}

/** `forward` bears on the first of two named ends being the cause, and `backward` on the second. */
export type Entry = Partial<Record<"shared" | "forward" | "backward", Measures>> & Pick<PairRecord, "word">;

const blank = (first: string, second: string): PairRecord => ({ ends: [first, second], shared: {}, sides: [{}, {}] });

export class Ledger {
  readonly table: Measures = {};
  readonly columns = new Map<string, Measures>();
  private readonly pairs = new Map<string, PairRecord>();

  noteColumn(name: string, measures: Measures): void {
    this.columns.set(name, { ...this.columns.get(name), ...measures });
  }

  notePair(first: string, second: string, { shared, forward, backward, word }: Entry): void {
    const record = cached(this.pairs, pairName(first, second), () => blank(first, second));
    const side = Number(record.ends[0] !== first);
    Object.assign(record.shared, shared);
    Object.assign(record.sides[side], forward);
    Object.assign(record.sides[1 - side], backward);
    if (word !== undefined) record.word = side ? word && -word : word;
  }

  /** The pair's record, with its ends in this order. */
  of(first: string, second: string): PairRecord {
    const record = this.pairs.get(pairName(first, second)) ?? blank(first, second);
    if (record.ends[0] === first) return record;
    const { shared, sides, word } = record;
    return { ends: [first, second], shared, sides: [sides[1], sides[0]], word: word && -word };
  }
}

/** Smaller p-values say no more. */
const LEAST_P_VALUE = 1e-100;

/** A p-value as a measure: 0 at 1, about 1 at 0.02, and 4.6 at the most. */
export function surpriseIn(pValue: number): number {
  return Math.log1p(-Math.log10(Math.max(LEAST_P_VALUE, pValue)));
}

/** Tasks compute in single precision, so further digits would be noise. */
export function rounded(value: number): number {
  return toDigits(value, 4);
}

/** The same figures as another source gave them. */
export function prefixed(source: string, measures: Measures): Measures {
  return Object.fromEntries(Object.entries(measures).map(([name, value]) => [`${source}.${name}`, value]));
}

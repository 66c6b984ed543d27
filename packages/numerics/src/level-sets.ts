import { kernels } from "./kernels.js";

/** The kernels take this many words of 32 rows at a time. */
const WORD_TILE = 8;

function markLevels(bits: Int32Array, words: number, codes: Float64Array): void {
  for (let row = 0; row < codes.length; row++)
    if (codes[row] >= 0) bits[codes[row] * words + (row >> 5)] |= 1 << (row & 31);
}

/** The rows of each of `count` levels, as bits. A missing cell is in none. */
export class LevelSets {
  private readonly bits: Int32Array;
  private readonly words: number;

  constructor(
    codes: Float64Array,
    readonly count: number,
  ) {
    this.words = WORD_TILE * Math.ceil(codes.length / 32 / WORD_TILE);
    this.bits = new Int32Array(count * this.words);
    markLevels(this.bits, this.words, codes);
  }

  /** The rows in each combination of two or more columns' levels, the last changing fastest. It lives as long as panels do. */
  static crossed([first, ...rest]: readonly LevelSets[]): Int32Array {
    const module = kernels();
    const bytes = 4 * first.words;
    let [sets, cells] = [first.loaded(), first.count];
    for (const next of rest.slice(0, -1)) {
      const finer = module.allocate(cells * next.count * bytes);
      module.exports.intersectSets(finer, sets, cells, next.loaded(), next.count, bytes);
      [sets, cells] = [finer, cells * next.count];
    }
    const last = rest[rest.length - 1];
    const counts = module.int32(cells * last.count);
    module.exports.countShared(counts.byteOffset, sets, cells, last.loaded(), last.count, bytes);
    return counts;
  }

  private loaded(): number {
    const copy = kernels().int32(this.bits.length);
    copy.set(this.bits);
    return copy.byteOffset;
  }
}

/** What a block's entry costs beside its numbers, in cells. */
const OVERHEAD_CELLS = 6;

/**
 * The products of two runs of columns, by their numbers. They lie end to end in one array, since millions of small ones
 * would keep the garbage collector busy. When they fill it all are forgotten, as to track their use would cost more.
 */
export class ProductCache {
  /** A place in it holds until the next `add`. */
  cells: Float64Array = new Float64Array(0);
  private readonly places = new Map<number, Map<number, number>>();
  private end = 0;
  private count = 0;

  constructor(private readonly maxBytes: number) {}

  placeOf(first: number, second: number): number | undefined {
    return this.places.get(first)?.get(second);
  }

  /** Copies the block, and gives its place. */
  add(first: number, second: number, block: Float64Array): number {
    if (8 * (this.end + block.length + OVERHEAD_CELLS * this.count) > this.maxBytes) {
      this.places.clear();
      [this.end, this.count] = [0, 0];
    }
    const place = this.end;
    this.end += block.length;
    this.count++;
    if (this.end > this.cells.length) {
      const larger = new Float64Array(Math.max(this.end, Math.min(2 * this.end, this.maxBytes >> 3)));
      larger.set(this.cells);
      this.cells = larger;
    }
    this.cells.set(block, place);
    this.places.set(first, (this.places.get(first) ?? new Map()).set(second, place));
    return place;
  }
}

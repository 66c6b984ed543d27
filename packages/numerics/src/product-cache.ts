/** What a block costs beside its numbers. */
const OVERHEAD_BYTES = 256;

/** The products of two runs of columns, by their numbers. When they fill it all are forgotten, as to track their use would cost more. */
export class ProductCache {
  private readonly blocks = new Map<number, Map<number, Float64Array>>();
  private bytes = 0;

  constructor(private readonly maxBytes: number) {}

  get(first: number, second: number): Float64Array | undefined {
    return this.blocks.get(first)?.get(second);
  }

  set(first: number, second: number, block: Float64Array): void {
    if (this.bytes > this.maxBytes) {
      this.blocks.clear();
      this.bytes = 0;
    }
    this.bytes += OVERHEAD_BYTES + block.byteLength;
    this.blocks.set(first, (this.blocks.get(first) ?? new Map()).set(second, block));
  }
}

import { InputError } from "@causeflow/core";

const PAGE_BYTES = 65_536;
/** 2 GiB, as in build.mjs. */
const MAX_PAGES = 32_768;
const CACHE_LINE = 64;

export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

const CAP_HINT =
  "WebAssembly could not reserve its memory. Where the address space is capped, as by `ulimit -v`, " +
  "start Node with --disable-wasm-trap-handler --wasm-max-mem-pages=8192.";
const FULL_HINT = "The kernels' memory is full. Analyse fewer rows, or raise any cap on memory, such as `ulimit -v`.";

function allocating<Result>(allocate: () => Result, hint: string): Result {
  try {
    return allocate();
  } catch (cause) {
    throw cause instanceof RangeError ? new InputError(hint, { cause }) : cause;
  }
}

/**
 * A WebAssembly module with a stack of scratch arrays in its memory. An array's `byteOffset` is its address.
 * The memory is declared shared only because growing it then leaves earlier arrays attached.
 */
export class WasmModule<Exports> {
  readonly exports: Exports;
  /** For the kernel that asks for covariances as it goes. */
  covariance: (a: number, b: number) => number = () => 0;
  private readonly memory = allocating(
    () => new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true }),
    CAP_HINT,
  );
  private buffer = this.memory.buffer;
  /** All of the memory so far. An array of its own costs more than many a kernel does. */
  floats: Float32Array = new Float32Array(this.buffer);
  /** The first page holds the module's own tables. */
  private top = PAGE_BYTES;

  constructor(base64: string) {
    const compiled = new WebAssembly.Module(decodeBase64(base64));
    const host = {
      reserve: (bytes: number) => this.allocate(bytes),
      supplyCovariances: (out: number, variable: number, members: number, count: number) => {
        const column = new Float64Array(this.buffer, out, count);
        const others = new Int32Array(this.buffer, members, count);
        for (let at = 0; at < count; at++) column[at] = this.covariance(variable, others[at]);
      },
    };
    this.exports = new WebAssembly.Instance(compiled, { env: { memory: this.memory }, host }).exports as Exports;
  }

  /** Runs synchronous `work`, then frees every array that it allocated. */
  scope<Result>(work: () => Result): Result {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  /** Scratch space with arbitrary contents, valid until the enclosing scope ends. */
  float32(length: number): Float32Array {
    const address = this.allocate(4 * length);
    return new Float32Array(this.buffer, address, length);
  }

  float64(length: number): Float64Array {
    const address = this.allocate(8 * length);
    return new Float64Array(this.buffer, address, length);
  }

  int32(length: number): Int32Array {
    const address = this.allocate(4 * length);
    return new Int32Array(this.buffer, address, length);
  }

  /** Whether the array lies in this memory, as that is now. */
  holds({ buffer }: ArrayBufferView): boolean {
    return buffer === this.buffer;
  }

  /** The address of so many bytes of scratch space. */
  allocate(bytes: number): number {
    const address = this.top;
    this.top += Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    if (this.top > 4 * this.floats.length) this.grow();
    return address;
  }

  private grow(): void {
    allocating(() => this.memory.grow(Math.ceil((this.top - this.buffer.byteLength) / PAGE_BYTES)), FULL_HINT);
    this.buffer = this.memory.buffer;
    this.floats = new Float32Array(this.buffer);
  }
}

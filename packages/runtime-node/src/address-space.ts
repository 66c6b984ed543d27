// Batch queues cap a job's address space (`ulimit -v`), and V8 sets aside 10 GB of it for each WebAssembly memory.
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";

/** Only Linux enforces the cap. */
const LIMITS = "/proc/self/limits";
/** For a thread's code, heap and two WebAssembly memories, and its share of the tables. */
const BYTES_A_THREAD = 2 ** 31;
const PAGE_BYTES = 65_536;
/** Checks bounds in code, so that a memory reserves only what it may grow to. */
const NO_GUARDS = "--disable-wasm-trap-handler";

/** In bytes. */
export function addressSpace(): number {
  const soft = existsSync(LIMITS) ? /^Max address space +(\d+)/m.exec(readFileSync(LIMITS, "utf8"))?.[1] : undefined;
  return Number(soft ?? Number.POSITIVE_INFINITY);
}

/** As many of the `wanted` threads as the cap has room for. */
export function threadsWithin(wanted: number, cap: number = addressSpace()): number {
  if (!Number.isFinite(cap)) return wanted;
  return Math.max(1, Math.min(wanted, availableParallelism(), Math.floor(cap / BYTES_A_THREAD)));
}

/** The flags that Node must be started with to work under the cap, and was not. */
export function flagsForCap(cap: number = addressSpace()): string[] {
  if (!Number.isFinite(cap) || process.execArgv.includes(NO_GUARDS)) return [];
  // Two memories for each thread, for the main one, and for HDF5 and Graphviz, in half of the space.
  const memories = 2 * (threadsWithin(Number.POSITIVE_INFINITY, cap) + 2);
  const bytes = Math.min(cap / 2 / memories, 2 ** 31);
  return [NO_GUARDS, `--wasm-max-mem-pages=${Math.floor(bytes / PAGE_BYTES)}`];
}

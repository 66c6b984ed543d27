import { setFlagsFromString } from "node:v8";

/**
 * The heavy loops are WebAssembly, so V8's optimizer gains little from inlining the JavaScript around them, yet spends
 * a second of CPU on it for every thread, on the cores that the workers need. The library leaves its host's flags alone.
 */
export function spareTheOptimizer(): void {
  setFlagsFromString("--no-turbo-inlining");
  // Later versions of V8 have a cheap middle tier instead, and no such flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=600000");
}

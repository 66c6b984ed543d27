import { BASE64 } from "./generated/kernels.js";
import { WasmModule } from "./wasm.js";

type Kernel = (...addressesAndSizes: number[]) => number;

/** The exports of assembly/kernels.ts. */
type Kernels = Record<
  | "addInterpolated"
  | "addProduct"
  | "addSquares"
  | "countCodes"
  | "crossProduct"
  | "dampOutliers"
  | "dotDoubles"
  | "exponentiate"
  | "extendFactor"
  | "hermiteFunctions"
  | "largestColumns"
  | "logSizes"
  | "mixDoubles"
  | "multiplyAddLoop"
  | "multiplyRows"
  | "naturalCubic"
  | "orthonormalize"
  | "orthonormalizeBytes"
  | "pivotedCholesky"
  | "scale"
  | "scaleResiduals"
  | "scoringTarget"
  | "sortValues"
  | "sumPowers",
  Kernel
>;

let loaded: WasmModule<Kernels> | undefined;

/** This thread's kernels, compiled on first use. */
export function kernels(): WasmModule<Kernels> {
  loaded ??= new WasmModule(BASE64);
  return loaded;
}

/** Runs synchronous `work`, then frees every panel that it made. */
export function withPanels<Result>(work: () => Result): Result {
  return kernels().scope(work);
}

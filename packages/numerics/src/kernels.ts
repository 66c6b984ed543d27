import { BASE64 } from "./generated/kernels.js";
import { WasmModule } from "./wasm.js";

type Kernel = (...addressesAndSizes: number[]) => number;

/** The exports of assembly/kernels.ts. */
type Kernels = Record<
  | "addHashes"
  | "addInterpolated"
  | "addProduct"
  | "addSquares"
  | "arrangeOrder"
  | "clearTails"
  | "copyBytes"
  | "countCodes"
  | "countShared"
  | "createOrder"
  | "crossProduct"
  | "dampOutliers"
  | "divideRows"
  | "dotDoubles"
  | "exponentiate"
  | "extendFactor"
  | "fill"
  | "hashKeys"
  | "hermiteFunctions"
  | "intersectSets"
  | "inverseRoots"
  | "kink"
  | "largestColumns"
  | "logisticStep"
  | "logSizes"
  | "logSpacings"
  | "mixDoubles"
  | "moveInOrder"
  | "multiplyAddLoop"
  | "multiplyRows"
  | "narrow"
  | "naturalCubic"
  | "orthonormalize"
  | "orthonormalizeBytes"
  | "parentsInOrder"
  | "pivotedCholesky"
  | "scale"
  | "scaleResiduals"
  | "scoringTarget"
  | "shiftAndScale"
  | "sortValues"
  | "squareRoots"
  | "subtractByGroup"
  | "sumByGroup"
  | "sumPowers"
  | "widen",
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

// A matrix is f32 and column-major unless its kernel says otherwise. `stride` is a column's size in bytes: a multiple of
// 64, zero past the last row.
export { countShared, intersectSets } from "./bits";
export { dotDoubles, mixDoubles, narrow, naturalCubic, widen } from "./doubles";
export { hermiteFunctions, pivotedCholesky } from "./features";
export { extendFactor } from "./gram-factor";
export { addHashes, hashKeys } from "./hashes";
export { addInterpolated } from "./interpolate";
export { countCodes, largestColumns, subtractByGroup, sumByGroup } from "./levels";
export { arrangeOrder, createOrder, moveInOrder, parentsInOrder } from "./linear-order";
export { dampOutliers, logisticStep, logSizes, scaleResiduals, scoringTarget } from "./noise";
export { orthonormalize, orthonormalizeBytes } from "./orthonormalize";
export { multiplyAddLoop } from "./peak";
export { addProduct, crossProduct } from "./products";
export {
  addSquares,
  clearTails,
  copyBytes,
  divideRows,
  exponentiate,
  fill,
  inverseRoots,
  kink,
  multiplyRows,
  scale,
  shiftAndScale,
  squareRoots,
  sumPowers,
} from "./rows";
export { sortValues } from "./sort";
export { logSpacings } from "./spacings";

export { argumentColumn } from "./argument.js";
export { parseDate } from "./cells/dates.js";
export { timesOfDay } from "./cells/durations.js";
export { type Data, toTable } from "./data.js";
export { type Depths, depthWeight, MAX_PANEL } from "./depth.js";
export { isMatrixName, matrixWithLists } from "./files/matrix/ten-x-names.js";
export { choiceOptionsShape, type FileInput, type ReadOptions, readOptionsShape } from "./files/options.js";
export { type Chunks, type Platform, type StoredFile, WEB_PLATFORM } from "./files/platform.js";
export { type Readers, readCells, readersOn } from "./files/readers.js";
export { refuseOversize } from "./limits.js";
export { overdispersionOf } from "./overdispersion.js";
export { type Column, DECLARED_TRANSFORMS, faultsOf, markDuplicates, namesOf, Table } from "./table.js";
export {
  allDistinct,
  allPresent,
  allWhole,
  correlation,
  countDistinct,
  countPresent,
  encode,
  isFunctionOf,
  isMonotone,
  orderMissingLast,
  rowsWhere,
  tally,
} from "./vectors.js";

export { canonicalize, subsetRows } from "./canonical.js";
export { labelOf } from "./frame.js";
export { autocorrelation, isKey, Noises } from "./noises.js";
export { deepestLag, type PrepareOptions, prepareOptionsShape } from "./options.js";
export { spanOf } from "./period.js";
export { columnNames, describeTable, type Prepared, type PreparedColumns, prepare, prepareColumns } from "./prepare.js";

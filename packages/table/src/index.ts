export { type Data, toTable, type Value } from "./data.js";
export { type PrepareOptions, prepareOptionsShape, type ReadOptions, readOptionsShape } from "./options.js";
export { subsetRows } from "./prepare/canonical.js";
export { describeTable, type Prepared, type PreparedColumns, prepare, prepareColumns } from "./prepare/prepare.js";
/** @internal Its declarations need Node's types, which a user of the library may not have. */
export { splitCells } from "./read/delimited.js";
export { readTable, readTableLeniently } from "./read/read-table.js";
/** @internal As above. */
export { readText } from "./read/text.js";
export { type Column, Table } from "./table.js";

import { type Readers, readersOn } from "@causeflow/read";
import { NODE_PLATFORM } from "./platform.js";

export const { readTable, readTableLeniently, readText }: Readers = readersOn(NODE_PLATFORM);
export { filesAt } from "./platform.js";

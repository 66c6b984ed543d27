import { readFileSync } from "node:fs";
import binaryen from "assemblyscript/binaryen";

const HEADER_BYTES = 8;
/** A side module starts by saying what it needs: here 32 bytes aligned to 4, and one slot in the table. */
const needs = [8, ...Buffer.from("dylink.0"), 1, 4, 32, 2, 1, 0];

/** The bytes that plugin.wat assembles to, in base64. */
export function assemblePlugin() {
  const code = binaryen.parseText(readFileSync(new URL("plugin.wat", import.meta.url), "utf8")).emitBinary();
  const bytes = [...code.subarray(0, HEADER_BYTES), 0, needs.length, ...needs, ...code.subarray(HEADER_BYTES)];
  return Buffer.from(bytes).toString("base64");
}

// Assembles plugin.wat into the source file that the reader imports: node packages/read/lzf/assemble.mjs
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "assemblyscript/binaryen";

const HEADER_BYTES = 8;
/** A side module starts by saying what it needs: here 32 bytes aligned to 4, and one slot in the table. */
const needs = [8, ...Buffer.from("dylink.0"), 1, 4, 32, 2, 1, 0];

const code = binaryen.parseText(readFileSync(new URL("plugin.wat", import.meta.url), "utf8")).emitBinary();
const bytes = [...code.subarray(0, HEADER_BYTES), 0, needs.length, ...needs, ...code.subarray(HEADER_BYTES)];
writeFileSync(
  new URL("../src/files/matrix/lzf-plugin.ts", import.meta.url),
  `// Written by lzf/assemble.mjs, from lzf/plugin.wat.\nexport const LZF_PLUGIN: string =\n  "${Buffer.from(bytes).toString("base64")}";\n`,
);

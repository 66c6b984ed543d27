// Assembles plugin.wat into the source file that the reader imports: node packages/read/lzf/assemble.mjs
import { writeFileSync } from "node:fs";
import { assemblePlugin } from "./plugin.mjs";

writeFileSync(
  new URL("../src/files/matrix/lzf-plugin.ts", import.meta.url),
  `// Written by lzf/assemble.mjs, from lzf/plugin.wat.\nexport const LZF_PLUGIN: string =\n  "${assemblePlugin()}";\n`,
);

// Compiles each entry file of assembly/ into a WebAssembly module beside the TypeScript that loads it.
import asc from "assemblyscript/asc";

const MODULES = ["kernels", "flow"];
const FLAGS = [
  ...["-O3", "--noAssert", "--disableWarning", "112", "--runtime", "stub", "--enable", "simd,threads"],
  ...["--importMemory", "--sharedMemory", "--initialMemory", "1", "--maximumMemory", "32768"],
];

for (const name of MODULES) {
  const { error } = await asc.main([`assembly/${name}.ts`, "--outFile", `src/${name}.wasm`, ...FLAGS], process);
  if (error) throw error;
}

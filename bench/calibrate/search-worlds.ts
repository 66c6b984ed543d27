// Searches the worlds that a folder lacks, and saves each there. Several of these run side by side.
//   tsx bench/calibrate/search-worlds.ts FOLDER FIRST END STEP

import { existsSync, writeFileSync } from "node:fs";
import { searchWorld } from "./examples.js";
import { kindOfWorld } from "./worlds/index.js";

const [folder, ...numbers] = process.argv.slice(2);
const [first, end, step] = numbers.map(Number);
const short = (_: string, value: unknown): unknown =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toFixed(3)) || 0 : value;

for (let index = first; index < end; index += step) {
  const path = `${folder}/${index}.json`;
  if (existsSync(path)) continue;
  try {
    writeFileSync(path, JSON.stringify(await searchWorld(index), short));
  } catch (error) {
    console.error(`World ${index} (${kindOfWorld(index)}) failed:`, error);
    process.exitCode = 1;
  }
}

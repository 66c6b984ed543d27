// Searches the worlds that a folder lacks, and saves each there. Several of these run side by side.
//   tsx bench/calibrate/search-worlds.ts FOLDER FIRST END STEP

import { existsSync, writeFileSync } from "node:fs";
import { searchWorld } from "./examples.js";
import { worldNames } from "./worlds/index.js";

const [folder, ...numbers] = process.argv.slice(2);
const [first, end, step] = numbers.map(Number);
const short = (_: string, value: unknown): unknown =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toFixed(3)) || 0 : value;

for (const name of worldNames().filter((_, at) => at < end && at % step === first)) {
  const path = `${folder}/${name}.json`;
  if (existsSync(path)) continue;
  try {
    writeFileSync(path, JSON.stringify(await searchWorld(name), short));
  } catch (error) {
    console.error(`The world ${name} failed:`, error);
    process.exitCode = 1;
  }
}

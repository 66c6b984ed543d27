// npm run bench:accuracy -- [section...] [--data DIR]
import { parseArgs } from "node:util";
import type { Section } from "./accuracy/section.js";

const SECTIONS: Record<string, () => Promise<{ default: Section }>> = {
  pairs: () => import("./accuracy/pairs.js"),
  paper: () => import("./accuracy/pairs-paper.js"),
  calibration: () => import("./accuracy/calibration.js"),
  graphs: () => import("./accuracy/graphs.js"),
  mixtures: () => import("./accuracy/mixtures.js"),
};

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
const names = Object.keys(SECTIONS);
const unknown = positionals.filter((name) => !names.includes(name));
if (unknown.length > 0) {
  console.error(`Unknown section ${unknown.join(", ")}. The sections are ${names.join(", ")}.`);
  process.exit(2);
}
for (const name of positionals.length > 0 ? positionals : names) {
  const { default: section } = await SECTIONS[name]();
  await section({ data: values.data });
}

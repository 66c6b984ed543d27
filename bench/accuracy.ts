// npm run bench:accuracy -- [section...] [--data DIR]
import { parseArgs } from "node:util";
import type { Section } from "./accuracy/section.js";
import { runSections } from "./sections.js";

const SECTIONS: Record<string, () => Promise<{ default: Section }>> = {
  outside: () => import("./accuracy/outside.js"),
  assumptions: () => import("./accuracy/assumptions.js"),
  experiments: () => import("./accuracy/experiments.js"),
  ranking: () => import("./accuracy/ranking.js"),
  pairs: () => import("./accuracy/pairs.js"),
  paper: () => import("./accuracy/pairs-paper.js"),
  calibration: () => import("./accuracy/calibration.js"),
  leads: () => import("./accuracy/leads.js"),
  effects: () => import("./accuracy/effects.js"),
  graphs: () => import("./accuracy/graphs.js"),
  mixtures: () => import("./accuracy/mixtures.js"),
};

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
await runSections(SECTIONS, positionals, { data: values.data });

// Fits the verdict or, where they are named, the direction tests' constants to simulations. No public data set goes in.
//   npm run calibrate [-- entropy pairs mixtures verdict] [--reuse] [--worlds N] [--folder DIR]

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { CALIBRATION } from "@causeflow/core";
import { fitVerdict } from "./calibrate/verdict.js";
import { worldNames } from "./calibrate/worlds/index.js";

type Fitted = Partial<typeof CALIBRATION>;

const SECTIONS: Record<string, () => Promise<{ fit(): Fitted | Promise<Fitted> }>> = {
  entropy: () => import("./calibrate/entropy.js"),
  pairs: () => import("./calibrate/pairs.js"),
  mixtures: () => import("./calibrate/mixtures.js"),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    reuse: { type: "boolean", default: false },
    worlds: { type: "string", default: `${worldNames().length}` },
    folder: { type: "string", default: ".cache/worlds" },
  },
});
const PARTS = [...Object.keys(SECTIONS), "verdict"];
const asked = positionals.length > 0 ? positionals : ["verdict"];
const unknown = asked.find((name) => !PARTS.includes(name));
if (unknown) throw new Error(`There is no part ${unknown}. Choose from ${PARTS.join(", ")}.`);
for (const name of asked.filter((each) => each in SECTIONS)) {
  const fitted = await (await SECTIONS[name]()).fit();
  console.log(name, fitted);
  Object.assign(CALIBRATION, fitted);
}

const lines = Object.entries(CALIBRATION).map(([name, constants]) => {
  const values = Object.entries(constants).map(([key, value]) => `${key}: ${value}`);
  return `  ${name}: { ${values.join(", ")} },`;
});
const HEADER =
  "// The direction tests' constants, fitted to simulations. `npm run calibrate` writes this file: change bench/calibrate/, not it.";
writeFileSync(
  new URL("../packages/core/src/calibration.ts", import.meta.url),
  `${HEADER}\nexport const CALIBRATION = {\n${lines.join("\n")}\n};\n`,
);

// The searches run in processes of their own, which read the constants that were just written.
if (asked.includes("verdict")) await fitVerdict({ ...values, worlds: Number(values.worlds) });

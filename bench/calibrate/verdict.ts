// Searches the worlds, fits the verdict's networks to them, and writes packages/verdict/src/weights.ts.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { Model } from "@causeflow/verdict";
import { printReliability, statedFor } from "./reliability.js";
import { storedNetwork, trainNetwork } from "./train.js";
import { searchesIn, trainingSetIn } from "./training-set.js";
import { repeated } from "./worlds/draws.js";

const NETWORKS = 5;
/** Each network sees about this many examples for each world. */
const DRAWS_PER_WORLD = 160;
/** One world in this many is kept out of the fit, to report on. */
const HELD_OUT = 20;

export interface VerdictRun {
  /** Where each world's search is saved. */
  folder: string;
  /** Whether to keep the searches that are there already, as is right while no stage has changed. */
  reuse: boolean;
  worlds: number;
}

async function searchWorlds({ folder, reuse, worlds }: VerdictRun): Promise<void> {
  if (!reuse) for (let index = 0; index < worlds; index++) rmSync(`${folder}/${index}.json`, { force: true });
  mkdirSync(folder, { recursive: true });
  const [script, cores] = [fileURLToPath(new URL("search-worlds.ts", import.meta.url)), availableParallelism()];
  const exits = repeated(cores, (first) =>
    once(
      spawn(process.execPath, [...process.execArgv, script, folder, `${first}`, `${worlds}`, `${cores}`], {
        stdio: "inherit",
      }),
      "exit",
    ),
  );
  if ((await Promise.all(exits)).some(([code]) => code !== 0)) throw new Error("Some worlds could not be searched.");
}

export async function fitVerdict(run: VerdictRun): Promise<void> {
  await searchWorlds(run);
  const [fitted, heldOut] = [false, true].map((held) =>
    repeated(run.worlds, (index) => index).filter((index) => (index % HELD_OUT === 3) === held),
  );
  const set = trainingSetIn(run.folder, fitted);
  const networks = repeated(NETWORKS, (seed) =>
    storedNetwork(trainNetwork(set, seed, DRAWS_PER_WORLD * fitted.length), set),
  );
  const stored = { inputs: set.inputs, lows: set.lows, highs: set.highs, networks };
  const model = new Model(stored);
  printReliability(
    "Worlds that went into no fit",
    [...searchesIn(run.folder, heldOut)].flatMap((searched) => statedFor(model, searched)),
  );
  const lines = [
    `// Fitted to ${set.tables.length} simulated worlds. \`npm run calibrate\` writes this file: change bench/calibrate/, not it.`,
    'import type { StoredModel } from "./model.js";',
    "",
    `export const WEIGHTS: StoredModel = ${JSON.stringify(stored)};`,
  ];
  writeFileSync(new URL("../../packages/verdict/src/weights.ts", import.meta.url), `${lines.join("\n")}\n`);
}

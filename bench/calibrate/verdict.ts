// Searches the worlds, fits the verdict's networks to them, and writes packages/verdict/src/weights.ts.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { StoredModel } from "@causeflow/verdict";
import { Model } from "@causeflow/verdict";
import { printReliability, statedFor } from "./reliability.js";
import { ROUNDS } from "./train.js";
import { isHeldOut, searchesIn } from "./training-set.js";
import { repeated } from "./worlds/draws.js";
import { worldNames } from "./worlds/index.js";

export interface VerdictRun {
  /** Where each world's search is saved. */
  folder: string;
  /** Whether to keep the searches that are there already, as is right while no stage has changed. */
  reuse: boolean;
  worlds: number;
}

const CORES = availableParallelism();

/** Runs one of the scripts beside this file on every core. Their searches make much garbage that soon dies. */
async function onEveryCore(name: string, { folder, worlds }: VerdictRun): Promise<void> {
  const script = [...process.execArgv, "--max-semi-space-size=64", fileURLToPath(new URL(name, import.meta.url))];
  const exits = repeated(CORES, (first) =>
    once(
      spawn(process.execPath, [...script, folder, `${first}`, `${worlds}`, `${CORES}`], { stdio: "inherit" }),
      "exit",
    ),
  );
  if ((await Promise.all(exits)).some(([code]) => code !== 0)) throw new Error(`${name} failed.`);
}

async function trainRounds(run: VerdictRun): Promise<StoredModel> {
  let stored: Pick<StoredModel, "rounds"> = { rounds: [] };
  while (stored.rounds.length < ROUNDS.length) {
    writeFileSync(`${run.folder}/model.json`, JSON.stringify(stored));
    await onEveryCore("train-networks.ts", run);
    const parts = repeated(
      CORES,
      (at): StoredModel => JSON.parse(readFileSync(`${run.folder}/networks.${at}.json`, "utf8")),
    );
    stored = { ...parts[0], rounds: [...stored.rounds, parts.flatMap(({ rounds }) => rounds[0])] };
  }
  return stored as StoredModel;
}

export async function fitVerdict(run: VerdictRun): Promise<void> {
  const { folder, reuse, worlds } = run;
  if (!reuse) for (const name of worldNames()) rmSync(`${folder}/${name}.json`, { force: true });
  mkdirSync(folder, { recursive: true });
  await onEveryCore("search-worlds.ts", run);
  const stored = await trainRounds(run);
  const model = new Model(stored);
  const heldOut = [...searchesIn(folder, worldNames().slice(0, worlds).filter(isHeldOut))];
  printReliability(
    `${heldOut.length} worlds that went into no fit`,
    heldOut.flatMap((searched) => statedFor(model, searched)),
  );
  const lines = [
    "// Fitted to simulated worlds. `npm run calibrate` writes this file: change bench/calibrate/, not it.",
    'import type { StoredModel } from "./model.js";',
    "",
    `export const WEIGHTS: StoredModel = ${JSON.stringify(stored)};`,
  ];
  writeFileSync(new URL("../../packages/verdict/src/weights.ts", import.meta.url), `${lines.join("\n")}\n`);
}

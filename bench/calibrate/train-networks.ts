// Fits every round but the last, and its share of the last round's networks. Several of these run side by side.
//   tsx bench/calibrate/train-networks.ts FOLDER FIRST END STEP

import { writeFileSync } from "node:fs";
import { deriveSeed } from "@causeflow/numerics";
import { Model, type StoredModel } from "@causeflow/verdict";
import { type Recipe, storedNetwork, trainNetwork } from "./train.js";
import { isHeldOut, nextRound, rangesIn, searchesIn, trainingTableOf } from "./training-set.js";
import { repeated } from "./worlds/draws.js";
import { worldNames } from "./worlds/index.js";

const COMMON = { decay: 0.12, noise: { table: 0.5, other: 0.1 } };
const ROUNDS: (Recipe & { networks: number })[] = [
  { ...COMMON, networks: 1, hiddenUnits: [32, 24], draws: 120 },
  { ...COMMON, networks: 4, hiddenUnits: [60, 40], draws: 260 },
];

const [folder, ...numbers] = process.argv.slice(2);
const [first, end, step] = numbers.map(Number);
const searches = [
  ...searchesIn(
    folder,
    worldNames()
      .slice(0, end)
      .filter((name) => !isHeldOut(name)),
  ),
];
const stored: StoredModel = { ranges: rangesIn(searches), rounds: [] };
const blank = new Model(stored);
const tables = searches.splice(0).map((searched) => trainingTableOf(blank, searched));
for (const [round, recipe] of ROUNDS.entries()) {
  const set = nextRound(new Model(stored), tables);
  const own = repeated(recipe.networks, (at) => at).filter((at) => round < ROUNDS.length - 1 || at % step === first);
  stored.rounds.push(own.map((at) => storedNetwork(trainNetwork(set, recipe, deriveSeed(0, round, at)), set)));
}
writeFileSync(`${folder}/networks.${first}.json`, JSON.stringify(stored));

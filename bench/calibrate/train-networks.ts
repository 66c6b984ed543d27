// Fits its share of the networks of the round that the folder's model lacks. Several of these run side by side.
//   tsx bench/calibrate/train-networks.ts FOLDER FIRST END STEP

import { readFileSync, writeFileSync } from "node:fs";
import { deriveSeed } from "@causeflow/numerics";
import { Model, type StoredModel } from "@causeflow/verdict";
import { ROUNDS, storedNetwork, trainNetwork } from "./train.js";
import { isHeldOut, nextRound, rangesIn, searchesIn, trainingTableOf } from "./training-set.js";
import { repeated } from "./worlds/draws.js";
import { worldNames } from "./worlds/index.js";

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
const { ranges = rangesIn(searches), rounds }: Pick<StoredModel, "rounds"> & Partial<StoredModel> = JSON.parse(
  readFileSync(`${folder}/model.json`, "utf8"),
);
const model = new Model({ ranges, rounds });
const set = nextRound(
  model,
  searches.splice(0).map((searched) => trainingTableOf(model, searched)),
);
const recipe = ROUNDS[rounds.length];
const networks = repeated(recipe.networks, (at) => at)
  .filter((at) => at % step === first)
  .map((at) => storedNetwork(trainNetwork(set, recipe, deriveSeed(0, rounds.length, at)), set));
writeFileSync(`${folder}/networks.${first}.json`, JSON.stringify({ ranges, rounds: [networks] } satisfies StoredModel));

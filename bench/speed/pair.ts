// One pair with the paper preset, beside the row-by-row fit on native TensorFlow (.ci/tensorflow.sh sets that up).

import { hsic } from "@causeflow/independence";
import { createTrainer, fitFlow, flowRecipes, type Trainer } from "@causeflow/mechanisms";
import { standardize, trainFlow } from "@causeflow/numerics";
import { directionOptions } from "@causeflow/orientation";
import { orientPair } from "@causeflow/pipeline";
import { simulate } from "@causeflow/simulation";
import { printTable } from "../table.js";
import { leastTime } from "./timing.js";

const PAPER = directionOptions.parse({ preset: "paper" });

/** CAREFL-H with the networks evaluated at every row. */
async function rowByRow(x: Float64Array, y: Float64Array, train: Trainer): Promise<void> {
  const columns = [x, y].map(standardize);
  const [recipe] = flowRecipes(PAPER, x.length);
  for (const [cause, effect] of [columns, columns.toReversed()]) {
    const fit = await fitFlow({ inputs: [cause], effect, trainRows: x.length }, recipe, train, false);
    hsic(cause, fit.residual);
  }
}

export default async function benchPair(): Promise<void> {
  const native = await createTrainer("tensorflow");
  const table: (string | number)[][] = [];
  for (const rows of [1000, 10_000]) {
    const { x, y } = simulate({ model: "lsnm-sine-tanh", noise: "uniform", rows }).columns;
    const knots = await leastTime(7, () => orientPair(x, y, PAPER));
    const kernels = await leastTime(2, () => rowByRow(x, y, trainFlow));
    const tensorFlow = await leastTime(1, () => rowByRow(x, y, native));
    table.push([rows, tensorFlow, kernels, knots, tensorFlow / kernels, kernels / knots, tensorFlow / knots]);
  }
  const times = ["tfjs-node, row by row (ms)", "Kernels, row by row (ms)", "`orientPair`, at knots (ms)"];
  printTable("One pair, paper preset", ["Rows", ...times, "× from kernels", "× from knots", "× in all"], table, 0);
}

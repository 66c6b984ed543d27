import { parseOptions } from "@causeflow/core";
import { createRandom } from "@causeflow/numerics";
import { createJobRunner } from "@causeflow/pipeline";
import { discoverOptions, taskSettingsOf } from "@causeflow/stage";
import { lastValueFrom, take, toArray } from "rxjs";

const ROWS = 100;
const random = createRandom(1);
const variableOf = (name) => ({
  name,
  kind: "continuous",
  values: Float64Array.from({ length: ROWS }, () => random.between(-1, 1)),
});
const kept = [variableOf("a"), variableOf("b")];
const settings = taskSettingsOf(parseOptions(discoverOptions, {}));

/** Three workloads that differ in their last column. */
export const workloads = [0, 1, 2].map(() => ({
  dataset: { rows: ROWS, variables: [...kept, variableOf("c")] },
  settings,
}));

export const jobs = [0, 1].map((x) => ({ kind: "tests", input: { given: [1 - x], pairs: [[x, 2]] } }));

export const resultsHere = (workload) => Promise.all(jobs.map(createJobRunner(workload)));

export async function resultsOf(finished) {
  const all = await lastValueFrom(finished.pipe(take(jobs.length), toArray()));
  return all.sort((a, b) => a.index - b.index).map(({ result }) => result);
}

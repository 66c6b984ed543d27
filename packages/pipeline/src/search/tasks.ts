import type { Dataset } from "@causeflow/core";
import { AdditiveProxy } from "@causeflow/independence/additive-proxy";
import { conditionerOf } from "@causeflow/independence/conditioner";
import { FeatureStore } from "@causeflow/independence/features";
import type { TestName } from "@causeflow/independence/options";
import { screenPairs } from "@causeflow/independence/screen";
import { testPairs } from "@causeflow/independence/shared-tests";
import { shortlistSets } from "@causeflow/independence/shortlist";
import { likelySuspects } from "@causeflow/independence/suspects";
import { ModelColumns } from "@causeflow/orientation/graph/model/columns";
import { type FitAnswer, fitFamily } from "@causeflow/orientation/graph/model/fit-family";
import { bestLinearGraph } from "@causeflow/orientation/graph/model/linear-order";
import type { PairScore } from "@causeflow/orientation/graph/pair-method";
import type { DirectionSettings } from "@causeflow/orientation/options";
import type { Answer, TestedPair } from "@causeflow/pc";
import type { Task } from "./task-schema.js";

export type { Task };

export type TaskSettings = DirectionSettings & { test: TestName };

interface Results {
  screen: TestedPair[];
  tests: (Answer | null)[];
  shortlists: number[][][];
  suspects: number[][];
  "linear-graph": number[][];
  fit: FitAnswer;
  direction: PairScore | null;
}

export type TaskResult<Kind extends Task = Task> = Results[Kind["kind"]];

/** Runs tasks over one data set. A result depends on the task alone, never on what the caches hold. */
export function createTaskRunner(
  dataset: Dataset,
  { test, ...settings }: TaskSettings,
): (task: Task) => Promise<TaskResult> {
  const features = new FeatureStore(dataset);
  const condition = conditionerOf(test, features);
  const proxy = new AdditiveProxy(features);
  const models = new ModelColumns(features, settings.seed);

  return async (task) => {
    switch (task.kind) {
      case "screen":
        return screenPairs(features, task.xs, task.ys, task.level).map(({ statistic, ...answer }) => answer);
      case "tests":
        return testPairs(condition, features.completeRows, task.pairs, task.given).map(
          (result) => result && { pValue: result.pValue, strength: result.strength, rows: result.rows },
        );
      case "shortlists":
        return task.requests.map(({ x, y, pools, sizes }) => shortlistSets(proxy, [x, y], pools, sizes));
      case "suspects":
        return likelySuspects(features, proxy, task.requests);
      case "linear-graph":
        return bestLinearGraph(models, task);
      case "fit":
        return fitFamily(models, task);
      case "direction": {
        const { scoreByPairMethod } = await import("@causeflow/orientation/graph/pair-method");
        return scoreByPairMethod(features, task, settings);
      }
    }
  };
}

import { hasFactors } from "@causeflow/core";
import type { Conditioner, TestResult } from "@causeflow/independence";
import {
  AdditiveProxy,
  conditionerOf,
  type FeatureStore,
  likelySuspects,
  Shortcuts,
  screenPairs,
  shortlistSets,
  testPairs,
} from "@causeflow/independence";
import { taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { onTellingRows, tempered } from "./leftovers.js";

function testingOf({ features: all, settings }: Workbench): {
  features: FeatureStore;
  condition: Conditioner;
  proxy: AdditiveProxy;
  shortcuts: Shortcuts;
} {
  const features = onTellingRows(all);
  const proxy = new AdditiveProxy(features);
  return {
    features,
    condition: conditionerOf(settings.test, features),
    proxy,
    shortcuts: new Shortcuts(features, proxy),
  };
}

/** The dependent pairs in one tile of variables by variables. */
export const screen = taskKind(
  "screen",
  { xs: variables, ys: variables, level: z.number().min(0).max(1) },
  ({ xs, ys, level }, bench) =>
    screenPairs(bench.once(testingOf).features, xs, ys, level).map(({ statistic, ...answer }) => answer),
);

/** The additive test is believed where its p-value is this many times the level. */
const CLEAR_OF_LEVEL = 10;

/** Tests that share one conditioning set. With a `level`, kernel tests whose answer is plain take shortcuts. */
export const tests = taskKind(
  "tests",
  { given: variables, pairs: z.array(z.tuple([variable, variable]).readonly()), level: z.number().optional() },
  ({ given, pairs, level }, bench) => {
    const { condition, features, shortcuts } = bench.once(testingOf);
    const asJudged = (result: TestResult): TestResult => (hasFactors(bench.dataset) ? tempered(result) : result);
    const results =
      level === undefined
        ? testPairs(condition, features.completeRows, pairs, given)
        : shortcuts.testPairs(pairs, given, (result) => asJudged(result).pValue > CLEAR_OF_LEVEL * level);
    return results.map((result) => result && { pValue: result.pValue, strength: result.strength, rows: result.rows });
  },
);

const setRequest = z.strictObject({
  x: variable,
  y: variable,
  pools: z.array(variables).readonly(),
  sizes: z.tuple([z.int().nonnegative(), z.int().nonnegative()]).readonly(),
  hopeful: z.boolean().optional(),
});

/** For some pairs, the few sets likeliest to separate them. */
export const shortlists = taskKind("shortlists", { requests: z.array(setRequest) }, ({ requests }, bench) =>
  requests.map(({ x, y, pools, sizes, hopeful }) =>
    shortlistSets(bench.once(testingOf).proxy, [x, y], pools, sizes, hopeful),
  ),
);

/** For some variables, the likeliest lost parents. */
export const suspects = taskKind(
  "suspects",
  {
    requests: z.array(z.strictObject({ y: variable, given: variables, excluded: variables })),
    level: z.number().min(0).max(1),
    among: variables.optional(),
  },
  ({ requests, level, among }, bench) => {
    const { features, proxy } = bench.once(testingOf);
    return likelySuspects(features, proxy, requests, level, among);
  },
);

import type { Conditioner } from "@causeflow/independence";
import {
  AdditiveProxy,
  conditionerOf,
  type FeatureStore,
  likelySuspects,
  screenPairs,
  shortlistSets,
  testPairs,
} from "@causeflow/independence";
import { taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { onTellingRows } from "./leftovers.js";

function testingOf({ features: all, settings }: Workbench): {
  features: FeatureStore;
  condition: Conditioner;
  proxy: AdditiveProxy;
} {
  const features = onTellingRows(all);
  return { features, condition: conditionerOf(settings.test, features), proxy: new AdditiveProxy(features) };
}

/** The dependent pairs in one tile of variables by variables. */
export const screen = taskKind(
  "screen",
  { xs: variables, ys: variables, level: z.number().min(0).max(1) },
  ({ xs, ys, level }, bench) =>
    screenPairs(bench.once(testingOf).features, xs, ys, level).map(({ statistic, ...answer }) => answer),
);

/** Tests that share one conditioning set. */
export const tests = taskKind(
  "tests",
  { given: variables, pairs: z.array(z.tuple([variable, variable]).readonly()) },
  ({ given, pairs }, bench) => {
    const { condition, features } = bench.once(testingOf);
    return testPairs(condition, features.completeRows, pairs, given).map(
      (result) => result && { pValue: result.pValue, strength: result.strength, rows: result.rows },
    );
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
    among: variables.optional(),
  },
  ({ requests, among }, bench) => {
    const { features, proxy } = bench.once(testingOf);
    return likelySuspects(features, proxy, requests, among);
  },
);

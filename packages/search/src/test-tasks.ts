import { likelySuspects, screenPairs, shortlistSets, testPairs } from "@causeflow/independence";
import { taskKind, variable, variables } from "@causeflow/stage";
import * as z from "zod";

/** The dependent pairs in one tile of variables by variables. */
export const screen = taskKind(
  "screen",
  { xs: variables, ys: variables, level: z.number().min(0).max(1) },
  ({ xs, ys, level }, { features }) => screenPairs(features, xs, ys, level).map(({ statistic, ...answer }) => answer),
);

/** Tests that share one conditioning set. */
export const tests = taskKind(
  "tests",
  { given: variables, pairs: z.array(z.tuple([variable, variable]).readonly()) },
  ({ given, pairs }, { condition, features }) =>
    testPairs(condition, features.completeRows, pairs, given).map(
      (result) => result && { pValue: result.pValue, strength: result.strength, rows: result.rows },
    ),
);

const setRequest = z.strictObject({
  x: variable,
  y: variable,
  pools: z.array(variables).readonly(),
  sizes: z.tuple([z.int().nonnegative(), z.int().nonnegative()]).readonly(),
});

/** For some pairs, the few sets likeliest to separate them. */
export const shortlists = taskKind("shortlists", { requests: z.array(setRequest) }, ({ requests }, { proxy }) =>
  requests.map(({ x, y, pools, sizes }) => shortlistSets(proxy, [x, y], pools, sizes)),
);

/** For some variables, the likeliest lost parents. */
export const suspects = taskKind(
  "suspects",
  {
    requests: z.array(z.strictObject({ y: variable, given: variables, excluded: variables })),
    among: variables.optional(),
  },
  ({ requests, among }, { features, proxy }) => likelySuspects(features, proxy, requests, among),
);

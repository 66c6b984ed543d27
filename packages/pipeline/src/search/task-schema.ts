import { z } from "zod";

const variable = z.int().nonnegative();
const variables = z.array(variable).readonly();

/** Serializable work over one data set. Variables go by index. */
export const taskSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("screen"), xs: variables, ys: variables, level: z.number().min(0).max(1) }),
  z.strictObject({
    kind: z.literal("tests"),
    given: variables,
    pairs: z.array(z.tuple([variable, variable]).readonly()),
  }),
  z.strictObject({
    kind: z.literal("shortlists"),
    requests: z.array(
      z.strictObject({
        x: variable,
        y: variable,
        pools: z.array(variables).readonly(),
        sizes: z.tuple([z.int().nonnegative(), z.int().nonnegative()]).readonly(),
      }),
    ),
  }),
  z.strictObject({ kind: z.literal("linear-graph"), neighbours: z.array(variables), positions: variables }),
  z.strictObject({
    kind: z.literal("suspects"),
    requests: z.array(z.strictObject({ y: variable, given: variables, excluded: variables })),
  }),
  z.strictObject({
    kind: z.literal("fit"),
    child: variable,
    parents: variables,
    keepParents: z.boolean(),
    rowsOf: variables,
  }),
  z.strictObject({
    kind: z.literal("direction"),
    x: variable,
    y: variable,
    parentsOfX: variables,
    parentsOfY: variables,
  }),
]);

export type Task = z.output<typeof taskSchema>;

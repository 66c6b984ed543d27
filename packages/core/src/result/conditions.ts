import * as z from "zod";
import type { Spelt } from "./fields.js";
import { count, names, share } from "./fields.js";

const condition = z.looseObject({
  level: z.string(),
  rows: count,
  targets: names.describe("The variables that it acts on directly, named or found"),
  found: names.describe("The targets that the data showed, and nobody had named"),
  unmoved: names.describe("Named targets that it did not move"),
  escaped: count.optional().describe("About how many of its rows look like controls, and were taken as such"),
  shifts: z
    .array(z.looseObject({ variable: z.string(), measured: z.number(), predicted: z.number() }))
    .optional()
    .describe("The other variables that it moved, or should have by the graph, in standard deviations"),
  explained: share.optional().describe("The share of those shifts' squares that the graph predicts"),
});

export const conditionsShape = {
  conditions: z.array(condition).optional().describe("The experimental conditions, and what each acts on"),
};

export type ConditionReport = Spelt<z.output<typeof condition>>;

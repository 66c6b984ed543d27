import * as z from "zod";
import type { Spelt } from "./fields.js";
import { count, names } from "./fields.js";

const condition = z.looseObject({
  level: z.string(),
  rows: count,
  targets: names.describe("The variables that it acts on directly, named or found"),
  found: names.describe("The targets that the data showed, and nobody had named"),
  unmoved: names.describe("Named targets that it did not move"),
});

export const conditionsShape = {
  conditions: z.array(condition).optional().describe("The experimental conditions, and what each acts on"),
};

export type ConditionReport = Spelt<z.output<typeof condition>>;

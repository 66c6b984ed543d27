import * as z from "zod";
import type { Spelt } from "./fields.js";
import { count, share } from "./fields.js";

const factor = z.looseObject({
  name: z.string(),
  loadings: z.record(z.string(), z.number()).describe("Its direct effect on each column, both standardized"),
  share: share.describe("The share of all the columns' variance that it explains"),
});

const group = z.looseObject({
  name: z.string(),
  rows: count,
  shifts: z.record(z.string(), z.number()).describe("Its standardized mean in the columns that set it apart most"),
});

export const hiddenShape = {
  groups: z.array(group).optional().describe("The hidden groups of rows that were accounted for, the largest first"),
  factors: z.array(factor).optional().describe("The hidden factors that were accounted for"),
};

export type Group = Spelt<z.output<typeof group>>;
export type Factor = Spelt<z.output<typeof factor>>;

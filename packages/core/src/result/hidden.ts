import * as z from "zod";
import type { Spelt } from "./fields.js";
import { share } from "./fields.js";

const factor = z.looseObject({
  name: z.string(),
  loadings: z.record(z.string(), z.number()).describe("Its direct effect on each column, both standardized"),
  share: share.describe("The share of all the columns' variance that it explains"),
});

export const hiddenShape = {
  factors: z.array(factor).optional().describe("The hidden factors that were accounted for"),
};

export type Factor = Spelt<z.output<typeof factor>>;

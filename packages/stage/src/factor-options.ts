import * as z from "zod";

export const factorOptionsShape = {
  factors: z
    .union([z.literal("auto"), z.int().min(0).max(20)], "Expected auto, or a whole number from 0 to 20")
    .default("auto")
    .describe("hidden factors to account for: auto finds how many, and 0 turns this off"),
};

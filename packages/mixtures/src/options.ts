import * as z from "zod";

/** More curves than this cannot be told apart in one scatter plot. */
export const MAX_CLUSTERS = 8;

export const mechanismOptionsShape = {
  clusters: z
    .int()
    .min(1)
    .max(MAX_CLUSTERS)
    .optional()
    .describe(`number of mechanisms, 1 to ${MAX_CLUSTERS} (default: chosen from the data)`),
  preset: z.enum(["robust", "paper"]).default("robust").describe("our best model, or the published one"),
  seed: z.int().min(0).max(0xffffffff).default(0).describe("seed of all randomness"),
};

export const mechanismOptions = z.strictObject({
  ...mechanismOptionsShape,
  signal: z.instanceof(AbortSignal).optional(),
});

export type MechanismOptions = z.input<typeof mechanismOptions>;
export type MechanismSettings = z.output<typeof mechanismOptions>;

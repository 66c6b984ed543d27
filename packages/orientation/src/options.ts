import { z } from "zod";

/** How an edge's direction is decided. An option left out takes the preset's own value. */
export const directionOptionsShape = {
  method: z
    .enum(["carefl-h", "carefl-m", "anm-mm"])
    .default("carefl-h")
    .describe("direction test: independence of the noise, likelihood, or a mixture of mechanisms"),
  preset: z.enum(["robust", "paper"]).default("robust").describe("our best setting, or the published one"),
  prior: z
    .enum(["laplace", "gaussian", "student-t"])
    .optional()
    .describe("noise law that the flow is fitted with (default: the preset's own)"),
  backend: z
    .enum(["wasm", "tensorflow"])
    .default("wasm")
    .describe("what trains the flow; tensorflow needs @tensorflow/tfjs-node"),
  seed: z.int().min(0).max(0xffffffff).default(0).describe("seed of all randomness"),
  subFlows: z.int().min(1).max(32).optional().describe("affine sub-flows in the flow, 1 to 32 (paper: 4)"),
  units: z.int().min(1).max(64).optional().describe("units in each hidden layer of the flow, 1 to 64 (paper: 5)"),
  epochs: z.int().min(1).max(100_000).optional().describe("full-batch Adam steps, 1 to 100,000 (paper: 750)"),
  l2: z.number().min(0).max(1000).optional().describe("L2 penalty on the flow's weights, 0 to 1,000 (paper: 0)"),
  trainShare: z
    .number()
    .min(0.1)
    .max(1)
    .default(1)
    .describe("share of the rows that train the flow, 0.1 to 1; the rest score it, and at 1 all rows do both"),
  betweenResiduals: z
    .boolean()
    .default(false)
    .describe("carefl-h tests the two residuals against each other, not the effect's against the cause"),
  additiveOnly: z.boolean().default(false).describe("fit a flow that only shifts: an additive noise model"),
};

export const directionOptions = z.strictObject(directionOptionsShape);

export type DirectionOptions = z.input<typeof directionOptions>;

/** The options with their defaults filled in; plain JSON. */
export type DirectionSettings = z.output<typeof directionOptions>;

/** What the library's pair functions take. */
export const pairOptions = directionOptions.extend({ signal: z.instanceof(AbortSignal).optional() });

export type PairOptions = z.input<typeof pairOptions>;

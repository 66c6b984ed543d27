import * as z from "zod";

export const PAIR_MODELS = [
  "lsnm-tanh-exp-cosine",
  "lsnm-sine-tanh",
  "lsnm-sigmoid-sigmoid",
  "anm-sine",
  "anm-tanh",
  "anm-sigmoid",
] as const;
export const MIXTURE_MODELS = ["mixture-f1", "mixture-f2", "mixture-f3", "mixture-f4"] as const;
export const DAG_MODELS = [
  "dag-lsnm",
  "dag-anm",
  "dag-lingam",
  "dag-gaussian",
  "dag-interacting",
  "dag-post-nonlinear",
] as const;
export const NOISE_LAWS = ["gaussian", "laplace", "uniform", "exponential", "beta", "continuous-bernoulli"] as const;
const READOUTS = ["saturating", "ceiling", "floor"] as const;

export type Readout = (typeof READOUTS)[number];
export type PairModel = (typeof PAIR_MODELS)[number];
export type MixtureModel = (typeof MIXTURE_MODELS)[number];
export type DagModel = (typeof DAG_MODELS)[number];
export type NoiseLaw = (typeof NOISE_LAWS)[number];

const count = (most: number, help: string): z.ZodOptional<z.ZodInt> =>
  z.int().min(0).max(most).optional().describe(`DAG models: ${help}`);

export const dagOptionsShape = {
  variables: z.int().min(2).max(100_000).optional().describe("DAG models: number of variables (default: 10)"),
  edges: count(1_000_000, "number of edges (default: one per variable)"),
  factors: count(20, "hidden factors, each of which acts on most of the variables"),
  confounded: count(50_000, "unlinked pairs that share a hidden cause"),
  experiments: count(100_000, "knock-outs of one variable each, named in a condition column beside the controls"),
  lags: count(20, "make dated series, with memory and with leads of up to this many rows"),
  feedback: count(1000, "arrows that close a loop; each row is then an equilibrium"),
  instruments: count(100_000, "variables with an instrument of their own: z3 moves x3, and nothing else"),
  measurementNoise: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .describe("DAG models: noise on every column's readings, as a multiple of its standard deviation"),
  readout: z.enum(READOUTS).optional().describe("DAG models: how the instrument distorts every column"),
  counts: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .describe("DAG models: record counts, as sequencing does, with about this many in a typical cell"),
};

export const simulateOptionsShape = {
  model: z
    .enum([...DAG_MODELS, ...PAIR_MODELS, ...MIXTURE_MODELS])
    .default("dag-lsnm")
    .describe("a random DAG, a cause-effect pair, or a mixture of mechanisms"),
  rows: z.int().min(2).max(10_000_000).default(1000).describe("number of rows"),
  noise: z
    .enum(NOISE_LAWS)
    .optional()
    .describe("noise law (default: gaussian; in a DAG, drawn for each variable from those that its model allows)"),
  alpha: z.number().positive().max(1000).default(1).describe("factor on the noise of every effect"),
  ...dagOptionsShape,
  shares: z
    .array(z.number().positive())
    .min(1)
    .max(4)
    .optional()
    .describe("mixture models: relative size of each of up to four mechanisms (default: two of equal size)"),
  seed: z.int().min(0).max(0xffff_ffff).default(1).describe("seed of the random numbers"),
};

export const simulateOptionsSchema = z.strictObject(simulateOptionsShape);

export type SimulateOptions = z.input<typeof simulateOptionsSchema>;
export type SimulateSettings = z.output<typeof simulateOptionsSchema>;

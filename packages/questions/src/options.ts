import { prepareOptionsShape } from "@causeflow/prepare";
import { discoverOptions, discoverOptionsShape, rankOptions } from "@causeflow/stage";
import * as z from "zod";

const { seed, workers, targets, test, factors } = discoverOptionsShape;

const listening = { signal: true, onProgress: true } as const;
const inLibrary = { ...discoverOptions.pick(listening).shape, onEvent: rankOptions.shape.onEvent };

export const contrastOptionsShape = {
  ...prepareOptionsShape,
  baseline: z
    .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
    .optional()
    .describe("the condition to compare with; * stands for any characters (default: the controls, or else the first)"),
  targets,
  split: z
    .union([z.string().min(1), z.date()], "Expected auto, or a date")
    .optional()
    .meta({ valueName: "date" })
    .describe("compare the rows from this date on with those before; auto finds the break"),
  seed,
  workers,
};

export const checkOptionsShape = {
  ...z.object(prepareOptionsShape).omit({ columns: true, topVariance: true, lags: true }).shape,
  lags: prepareOptionsShape.lags.describe(
    "also look for missing leads this far back, if the graph's own lags are fewer",
  ),
  alpha: z
    .number()
    .gt(0)
    .lt(1)
    .default(0.05)
    .describe("the q-value up to which a link counts as missing, between 0 and 1"),
  test,
  factors,
  targets,
  seed,
  workers,
};

export const contrastOptions = z.strictObject({ ...contrastOptionsShape, ...inLibrary });
export const checkOptions = z.strictObject({ ...checkOptionsShape, ...inLibrary });

export type ContrastOptions = z.input<typeof contrastOptions>;
export type ContrastSettings = z.output<typeof contrastOptions>;
export type CheckOptions = z.input<typeof checkOptions>;

import { prepareOptionsShape } from "@causeflow/prepare";
import { discoverOptions, discoverOptionsShape } from "@causeflow/stage";
import * as z from "zod";

/** Without its default, so that leaving it out keeps what the result recorded. */
function unset<Type extends z.ZodType>(schema: z.ZodDefault<Type>): z.ZodOptional<Type> {
  return schema
    .unwrap()
    .optional()
    .describe(schema.description ?? "");
}

const { categorical, continuous, transform, adjust, condition, series } = prepareOptionsShape;

/** How to prepare the data, for a graph that does not record it, or in place of what it records. */
export const effectModelOptionsShape = {
  categorical: unset(categorical),
  continuous: unset(continuous),
  transform: unset(transform),
  series,
  adjust,
  condition,
  targets: discoverOptionsShape.targets,
  instruments: discoverOptionsShape.instruments,
};

const { signal, onProgress } = discoverOptions.shape;

export const effectModelOptions = z.strictObject({ ...effectModelOptionsShape, signal, onProgress });

const value = z.union([z.number(), z.string(), z.boolean()], "Expected a finite number, or a category's level");
const rule = z.custom<(value: number, row: number) => number>((given) => typeof given === "function");

export const effectPeriods = z.int().min(0).max(1000).default(10);

export const effectQuestion = z.strictObject({
  cause: z.string(),
  outcome: z.string(),
  /** By default, the cause's lower quartile. */
  from: value.optional(),
  /** By default, its upper quartile. */
  to: value.optional(),
  /** Under lags: for how many periods after the change to follow it. */
  periods: effectPeriods,
});

export const responsesQuestion = z.strictObject({
  /** By default, all the series. */
  among: z.array(z.string()).min(1).optional(),
  periods: effectPeriods,
});

export const whatIfQuestion = z.strictObject({
  /** For each column, its value in every row, or a function of the row's own value and position. */
  set: z.record(z.string(), z.union([value, rule], "Expected a finite number, a category's level or a function")),
});

export type Value = z.output<typeof value>;
export type EffectModelOptions = z.input<typeof effectModelOptions>;
export type EffectQuestion = z.input<typeof effectQuestion>;
export type WhatIfQuestion = z.input<typeof whatIfQuestion>;
export type ResponsesQuestion = z.input<typeof responsesQuestion>;

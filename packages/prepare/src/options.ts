import { DECLARED_TRANSFORMS } from "@causeflow/read";
import * as z from "zod";

const names = z.array(z.string());

const TABLE_TRANSFORMS = ["auto", "none", "auto-returns", "returns", "differences", "log", "cpm", "log-cpm"] as const;
const COLUMN_TRANSFORMS = ["auto", ...DECLARED_TRANSFORMS] as const;
export type TableTransform = (typeof TABLE_TRANSFORMS)[number];
export type ColumnTransform = (typeof COLUMN_TRANSFORMS)[number];
type TransformEntry = TableTransform | `${string}=${ColumnTransform}`;

const TRANSFORM_HINT = `Expected one of ${TABLE_TRANSFORMS.join(", ")}; or NAME=KIND, with one of ${COLUMN_TRANSFORMS.join(", ")}`;
const transformEntry = z
  .string()
  .regex(
    new RegExp(`^(${TABLE_TRANSFORMS.join("|")}|.+=(${COLUMN_TRANSFORMS.join("|")}))$`, "s"),
    TRANSFORM_HINT,
  ) as z.ZodType<TransformEntry, TransformEntry>;
const moment = z.union([z.string().min(1), z.date()], "Expected a date, as text or a Date");

export const prepareOptionsShape = {
  columns: names.optional().describe("Analyse only these columns; * stands for any characters"),
  exclude: names.default([]).describe("Leave these columns out; * stands for any characters"),
  topVariance: z
    .int()
    .min(1)
    .optional()
    .describe("Keep this many numeric columns, those that vary most; of counts, beyond their mean and the depth"),
  categorical: names.default([]).describe("Treat these columns as unordered categories"),
  continuous: names.default([]).describe("Treat these columns as ordered numbers"),
  keepRepeats: z
    .boolean()
    .default(false)
    .describe("Keep rows that repeat others more often than chance explains, as in a weighted sample"),
  keepCodes: names
    .optional()
    .describe("Columns in which a far-out 999 or -9 is a true value, not a code for a missing one"),
  transform: z
    .union([transformEntry, z.array(transformEntry), z.record(z.string(), z.enum(COLUMN_TRANSFORMS))], TRANSFORM_HINT)
    .default("auto")
    .describe(
      "auto turns dated prices into returns and scales counts by depth, and auto-returns takes undated levels too; " +
        "returns and differences change every continuous column; log, cpm (counts per million) and log-cpm suit " +
        "expression data; none changes nothing. NAME=KIND sets one column's, and may be repeated",
    ),
  lags: z
    .union([z.literal("auto"), z.int().min(0).max(100)], "Expected auto, or a whole number from 0 to 100")
    .default(0)
    .describe("Also look for causes up to this many rows earlier; auto chooses how many"),
  series: z.string().min(1).optional().describe("The column that names each row's subject in a panel (default: found)"),
  pivot: z
    .string()
    .min(1)
    .optional()
    .describe("The column of a long table whose values, such as tickers, become columns (default: found)"),
  from: moment.optional().describe("The start of the period to analyse: 2020, 2020-03, 2020Q1 or 2020-03-31"),
  to: moment.optional().describe("The end of that period, which is part of it"),
  adjust: names.optional().describe("Account for these columns (batch, depth, an index), without making them nodes"),
  condition: z.string().min(1).optional().describe("The column that gives each row's experimental condition"),
};

export const prepareOptionsSchema = z.strictObject(prepareOptionsShape);

export type PrepareOptions = z.input<typeof prepareOptionsSchema>;
export type PrepareSettings = z.output<typeof prepareOptionsSchema> & { named?: readonly string[] };

/** The deepest lag that has nodes from the start. Under `auto`, the search adds those that it needs. */
export function deepestLag({ lags }: Pick<PrepareSettings, "lags">): number {
  return lags === "auto" ? 0 : lags;
}

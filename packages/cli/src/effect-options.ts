// The options that only `effect` and `what-if` have.

import { effectPeriods } from "@causeflow/effects";
import * as z from "zod";
import { answerShape, files } from "./options.js";

const causeValue = z.string().min(1).meta({ valueName: "value" }).optional();

export const effectShape = {
  from: causeValue.describe("the cause's value to start from (default: its lower quartile)"),
  to: causeValue.describe("the value that it is changed to (default: its upper quartile)"),
  periods: effectPeriods.describe("under lags: how many periods to follow the shock for, up to 1,000"),
  among: z.array(z.string().min(1)).optional().describe("with no cause and outcome: the series to show (default: all)"),
};

export const effectOutputShape = {
  output: files.describe("write a picture (.svg, .html), its curve (.csv) or the result (.json); repeatable"),
  ...answerShape,
};

export const whatIfShape = {
  set: z
    .array(z.string())
    .meta({ valueName: "change" })
    .describe("x=1 sets a column; 'x*=0.5', x/=2, x+=1 and x-=1 change each row's own value; repeat for more columns"),
};

export const whatIfOutputShape = {
  output: files.describe("write the rows (.csv) or the result (.json); repeat for more files"),
  format: z
    .enum(["table", "json", "csv"])
    .optional()
    .describe("what goes to standard output (default: the rows as csv, or with -o a table of the means)"),
};

import * as z from "zod";
import type { Spelt } from "./fields.js";
import { count } from "./fields.js";

export const forecastSchema = z.looseObject({
  gain: z
    .number()
    .describe("The share of the squared error that the other series' leads take away; below 0 if they add to it"),
  rows: count.describe("The later rows on which that was measured, which the fits had not seen"),
});

export type ForecastGain = Spelt<z.output<typeof forecastSchema>>;

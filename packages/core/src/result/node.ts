// A caller's graph may use any of these names for something else, so none has a fixed type.
import * as z from "zod";
import type { Spelt } from "./fields.js";

export const nodeAttributesSchema = z.looseObject({
  setAside: z
    .unknown()
    .optional()
    .describe("True on a constant, a copy or a total without effects, which was not analysed"),
  column: z.unknown().optional().describe("The column that a lagged copy was made from"),
  lag: z.unknown().optional().describe("How many rows back a lagged copy is"),
  levels: z
    .unknown()
    .optional()
    .describe("A text column's levels from least to most, the order in which slopes count them"),
  forecast: z
    .unknown()
    .optional()
    .describe(
      "{ gain, rows }: the share of a series' squared forecast error that its leads take away, on later rows than those fitted",
    ),
  transform: z.unknown().optional().describe("What the column was turned into for the analysis, such as returns"),
});

export type NodeAttributes = Spelt<z.output<typeof nodeAttributesSchema>>;

import { prepareOptionsShape } from "@causeflow/prepare";
import { checkOptionsShape, contrastOptionsShape } from "@causeflow/questions";
import * as z from "zod";
import { files, pairOutputShape, quietShape } from "../options.js";
import type { CommandEntry } from "./entry.js";
import { reading, readingForResult, without } from "./entry.js";

export const contrastOutputShape = {
  output: files.describe("write all that was tested (.csv, .tsv, .json) or a picture (.svg, .html); repeatable"),
  format: z.enum(["table", "csv", "tsv", "json"]).default("table").describe("what goes to standard output"),
};

const { condition, lags, ...preparing } = prepareOptionsShape;

export const QUESTION_COMMANDS: CommandEntry[] = [
  {
    usage: "contrast <file...>",
    summary: "find what differs between conditions or periods, and where the change started",
    example: "contrast screen.csv --condition guide -o shifts.csv -o shifts.svg",
    flags: {
      Output: { ...contrastOutputShape, ...quietShape },
      "The comparison": { condition, ...without(contrastOptionsShape, prepareOptionsShape) },
      "Choosing and preparing columns": { ...preparing, lags },
      ...reading,
    },
    load: () => import("../commands/contrast.js"),
  },
  {
    usage: "check <graph> <file...>",
    summary: "hold a graph that you have against the data",
    example: "check graph.dot data.csv -o checked.svg",
    flags: {
      Output: { ...pairOutputShape, ...quietShape },
      "The tests": without(checkOptionsShape, preparing),
      "Preparing the columns": without(preparing, { columns: true, topVariance: true }),
      ...readingForResult,
    },
    load: () => import("../commands/check.js"),
  },
];

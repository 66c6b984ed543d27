// The options of the commands that write a graph.
import { FORMATS, renderShape, thresholdShape } from "@causeflow/formats";
import * as z from "zod";
import { file, files } from "./options.js";

export const graphOutputShape = {
  output: files.describe("write a file, in the format of its extension; repeat for more files"),
  format: z.enum(FORMATS).optional().describe("what goes to standard output, in place of the edge table"),
  ...renderShape,
};

export const exportShape = {
  ...graphOutputShape,
  ...thresholdShape,
  around: z.array(z.string()).optional().describe("keep only these variables, with their causes and effects"),
  data: file.describe("the table that the graph was found in, for a report's scatter plots"),
};

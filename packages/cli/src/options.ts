// The options that only the command line has.

import * as z from "zod";

export const files = z.array(z.string()).optional();
export const file = z.string().min(1).optional();

export const quietShape = { quiet: z.boolean().default(false).describe("print nothing but the result and errors") };

export const answerShape = {
  format: z.enum(["table", "json"]).default("table").describe("what goes to standard output"),
};

export const pairOutputShape = {
  output: files.describe("write a picture (.svg, .html) or the result (.json); repeat for more files"),
  ...answerShape,
};

export const mechanismOutputShape = {
  output: files.describe("write a picture (.svg, .html), each row's label (.csv) or the result (.json); repeatable"),
  format: z.enum(["table", "json", "csv"]).default("table").describe("what goes to standard output"),
};

export const givenShape = { given: z.array(z.string()).optional().describe("the columns to condition on") };

export const simulateOutputShape = {
  output: files.describe("write the data to a .csv file, in place of standard output"),
  truth: file.describe("write the true graph, in the format of the file's extension"),
  labels: file.describe("mixture models: write each row's true mechanism to a .csv file"),
};

export const rankOutputShape = {
  output: files.describe("write a .csv or .tsv file, with the columns TF, target and importance"),
  format: z
    .enum(["tsv", "csv"])
    .optional()
    .describe("what goes to standard output (default: tsv, unless there is a file)"),
};

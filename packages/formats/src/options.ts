import * as z from "zod";

/** `discover` has this option of its own, so it stands apart from those that every writer of a graph takes. */
export const thresholdShape = {
  minProbability: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("Leave out the arrows whose probability is lower, 0 to 1"),
};

export const renderShape = {
  layout: z
    .boolean()
    .default(false)
    .describe("Give nodes x, y, size and label in JSON, GraphML and GEXF, so that sigma.js and Gephi draw them"),
  plotRows: z
    .int()
    .min(0)
    .max(5000)
    .default(1000)
    .describe("The most sampled rows that a report holds for its plots, up to 5,000; 0 leaves all data out"),
};

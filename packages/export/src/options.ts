import { z } from "zod";

export const renderShape = {
  layout: z
    .boolean()
    .default(false)
    .describe("Give nodes x, y, size and label in JSON, GraphML and GEXF, so that sigma.js and Gephi draw them"),
  plotRows: z
    .int()
    .min(0)
    .max(5000)
    .default(500)
    .describe("How many sampled rows a report holds for its scatter plots; 0 leaves all data out"),
};

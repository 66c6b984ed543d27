import { knowledgeOptionsShape } from "@causeflow/graph";
import { directionOptionsShape } from "@causeflow/orientation";
import { prepareOptionsShape } from "@causeflow/prepare";
import { discoverOptionsShape, orientOptionsShape, rankOptionsShape } from "@causeflow/stage";
import type { Shape } from "../flags.js";
import { quietShape, rankOutputShape } from "../options.js";
import { graphOutputShape } from "../result-options.js";
import type { CommandEntry } from "./entry.js";
import { reading, readingForResult, without } from "./entry.js";

function searchFlags(shape: Shape): Record<string, Shape> {
  const topics = {
    "Choosing and preparing columns": prepareOptionsShape,
    "Background knowledge": { knowledge: shape.knowledge, ...knowledgeOptionsShape },
    "Directing edges": directionOptionsShape,
  };
  return {
    Output: { ...graphOutputShape, ...quietShape },
    "The search": without(shape, ...Object.values(topics)),
    ...topics,
    ...reading,
  };
}

export const SEARCH_COMMANDS: CommandEntry[] = [
  {
    usage: "discover <file...>",
    summary: "find the causal graph of a table",
    example: "discover data.csv -o graph.json -o report.html",
    flags: searchFlags(discoverOptionsShape),
    load: () => import("../commands/discover.js"),
  },
  {
    usage: "orient <graph> <file...>",
    summary: "direct the undirected edges of a graph that you have",
    example: "orient skeleton.dot data.csv -o graph.json",
    flags: { ...searchFlags(orientOptionsShape), ...readingForResult },
    load: () => import("../commands/orient.js"),
  },
  {
    usage: "rank <file...>",
    summary: "rank ordered pairs, the likeliest to be cause and effect first",
    example: "rank cells.h5ad --regulators @tfs.txt --top-variance 2000 -o adjacencies.tsv",
    flags: {
      Output: { ...rankOutputShape, ...quietShape },
      "The ranking": without(rankOptionsShape, prepareOptionsShape),
      "Choosing and preparing columns": prepareOptionsShape,
      ...reading,
    },
    load: () => import("../commands/rank.js"),
  },
];

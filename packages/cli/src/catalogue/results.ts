import { answerShape, quietShape } from "../options.js";
import { exportShape } from "../result-options.js";
import type { CommandEntry } from "./entry.js";
import { readingForResult } from "./entry.js";

export const RESULT_COMMANDS: CommandEntry[] = [
  {
    usage: "explain <graph> <a> <b>",
    summary: "say why two variables of a result are, or are not, linked",
    example: "explain graph.json income health",
    flags: { Output: answerShape },
    load: () => import("../commands/explain.js"),
  },
  {
    usage: "export <graph>",
    summary: "write a saved result in other formats",
    example: "export graph.json -o graph.svg -o report.html --data data.csv",
    flags: {
      Output: { ...exportShape, ...quietShape },
      "Reading the --data file": readingForResult["Reading the file"],
    },
    load: () => import("../commands/export.js"),
  },
  {
    usage: "compare <graph> <truth>",
    summary: "score a graph, or a ranking, against the true graph",
    example: "compare graph.json truth.json",
    flags: { Output: answerShape },
    load: () => import("../commands/compare.js"),
  },
];

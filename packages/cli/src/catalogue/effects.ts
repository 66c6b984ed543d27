import { effectModelOptionsShape } from "@causeflow/effects";
import { effectOutputShape, effectShape, whatIfOutputShape, whatIfShape } from "../effect-options.js";
import { quietShape } from "../options.js";
import type { CommandEntry } from "./entry.js";
import { readingForResult } from "./entry.js";

const graphsColumns = {
  "Preparing the columns, if not as the result records": effectModelOptionsShape,
  ...readingForResult,
};

export const EFFECT_COMMANDS: CommandEntry[] = [
  {
    usage: "effect <graph> <file...> [cause] [outcome]",
    summary: "estimate what changing one variable does to another; under lags, with no pair, to each",
    example: "effect graph.json data.csv dose response --from 1 --to 2 -o effect.svg",
    flags: { Output: { ...effectOutputShape, ...quietShape }, "The change": effectShape, ...graphsColumns },
    load: () => import("../commands/effect.js"),
  },
  {
    usage: "what-if <graph> <file...>",
    summary: "give each row as it would have been, had some variables been set",
    example: "what-if graph.json data.csv --set 'dose*=0.5' -o what-if.csv",
    flags: { Output: { ...whatIfOutputShape, ...quietShape }, "The change": whatIfShape, ...graphsColumns },
    load: () => import("../commands/what-if.js"),
  },
];

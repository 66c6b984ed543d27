import { testOptionsShape } from "@causeflow/independence";
import { mechanismOptionsShape } from "@causeflow/mixtures";
import { directionOptionsShape } from "@causeflow/orientation";
import { prepareOptionsShape } from "@causeflow/prepare";
import { answerShape, givenShape, mechanismOutputShape, pairOutputShape, quietShape } from "../options.js";
import type { CommandEntry } from "./entry.js";
import { namedColumns } from "./entry.js";

const { adjust } = prepareOptionsShape;

export const PAIR_COMMANDS: CommandEntry[] = [
  {
    usage: "pair <file...> <x> <y>",
    summary: "tell which of two columns is the cause",
    example: "pair data.csv altitude temperature -o pair.svg",
    flags: {
      Output: { ...pairOutputShape, ...quietShape },
      "The test": { ...directionOptionsShape, adjust },
      ...namedColumns,
    },
    load: () => import("../commands/pair.js"),
  },
  {
    usage: "mechanisms <file...> <cause> <effect>",
    summary: "group the rows by how the cause acts on the effect",
    example: "mechanisms data.csv dose response -o mechanisms.csv -o mechanisms.svg",
    flags: { Output: { ...mechanismOutputShape, ...quietShape }, "The model": mechanismOptionsShape, ...namedColumns },
    load: () => import("../commands/mechanisms.js"),
  },
  {
    usage: "test <file...> <x> <y>",
    summary: "test whether two columns are independent, given others",
    example: "test data.csv income health --given age,region",
    flags: {
      Output: { ...answerShape, ...quietShape },
      "The test": { ...givenShape, adjust, ...testOptionsShape },
      ...namedColumns,
    },
    load: () => import("../commands/test.js"),
  },
];

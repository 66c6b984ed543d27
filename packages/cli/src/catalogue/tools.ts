import { simulateOptionsShape } from "@causeflow/simulation";
import { workerOptionsShape } from "@causeflow/stage";
import { quietShape, simulateOutputShape } from "../options.js";
import type { CommandEntry } from "./entry.js";

export const TOOL_COMMANDS: CommandEntry[] = [
  {
    usage: "simulate",
    summary: "make data with a known graph",
    example: "simulate --variables 8 -o simulated.csv --truth truth.json",
    flags: { Output: { ...simulateOutputShape, ...quietShape }, "The model": simulateOptionsShape },
    load: () => import("../commands/simulate.js"),
  },
  {
    usage: "worker",
    summary: "lend this machine's cores to runs that use --redis",
    example: "worker --redis redis://localhost:6379",
    flags: { Options: { ...workerOptionsShape, ...quietShape } },
    load: () => import("../commands/worker.js"),
  },
];

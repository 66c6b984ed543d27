#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { InputError } from "@causeflow/core";
import { flagsForCap } from "@causeflow/runtime-node";
import { CommanderError } from "commander";
import { EXIT } from "./exit-codes.js";
import { createProgram } from "./program.js";
import { say } from "./terminal.js";

function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof InputError) {
    say(`error: ${error.message}`);
    return EXIT.badInput;
  }
  say(`causeflow failed through a fault of its own:\n${error instanceof Error ? error.stack : error}`);
  return EXIT.ourFault;
}

// `print` deals with a failed write of a result, and a closed log must not end a run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Every thread compiles the hot code afresh, and inlining all but the smallest functions costs more than it saves.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=0");

async function main(): Promise<void> {
  const flags = flagsForCap();
  if (flags.length > 0) process.exitCode = await (await import("./relaunch.js")).relaunch(flags);
  else await createProgram().parseAsync();
}

// The process is left to end by itself, because `process.exit` would cut short what a pipe has yet to take.
await main().catch((error: unknown) => {
  process.exitCode = reportFailure(error);
});

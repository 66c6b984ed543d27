import { prepareOptionsShape } from "@causeflow/prepare";
import { readOptionsShape } from "@causeflow/read";
import { z } from "zod";
import type { Flags, Shape } from "../flags.js";
import type { Log } from "../terminal.js";

export interface Invocation {
  args: string[];
  flags: Flags;
  /** For progress and notices; silent under --quiet. */
  log: Log;
}

export interface CommandEntry {
  /** The command's name and its arguments. */
  usage: string;
  summary: string;
  example: string;
  /** Option shapes, by their heading in the help. */
  flags: Record<string, Shape>;
  /** `run` resolves to the exit code. */
  load(): Promise<{ run(invocation: Invocation): Promise<number> }>;
}

export function without(shape: Shape, ...others: object[]): Shape {
  return Object.fromEntries(Object.entries(shape).filter(([name]) => !others.some((other) => name in other)));
}

export const reading = { "Reading the file": readOptionsShape };
const readAfresh = z
  .boolean()
  .default(false)
  .describe("read the files by these flags alone, and not as the result records");
/** For a command that gives `openTable` a graph. */
export const readingForResult = { "Reading the file": { ...readOptionsShape, readAfresh } };
const { categorical, continuous, transform, lags, series, pivot, from, to, keepRepeats, keepCodes } =
  prepareOptionsShape;
export const namedColumns = {
  "Preparing the columns": {
    categorical,
    continuous,
    transform,
    lags,
    series,
    pivot,
    from,
    to,
    keepRepeats,
    keepCodes,
  },
  ...reading,
};

// A result records how its files were read, so that a later command needs none of those flags again.
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { InputError } from "@causeflow/core";
import type { AnyGraph } from "@causeflow/formats";
import { choiceOptionsShape, readOptionsShape } from "@causeflow/read";
import { z } from "zod";
import { without } from "./catalogue/entry.js";
import { type Flags, flagOf, pick } from "./flags.js";

const WAY_OUT = "To read by your flags alone, pass --read-afresh.";

const { adjust, condition, series, exclude, transform } = choiceOptionsShape;
/** The options of a search that decide which other columns of a matrix are read, and what its depth is taken over. */
const designSchema = z.object({ adjust, condition, series, exclude, transform });
const readingSchema = z.object(readOptionsShape).partial();

function withoutEmpty(options: Flags): Flags {
  const entries = Object.entries(options).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What a result keeps of the options that read `path`. A sample sheet is placed from the data's folder, so both can move. */
export function recordOf({ sampleSheet, ...options }: Flags, path: string): Flags | undefined {
  const isFile = typeof sampleSheet === "string" && existsSync(sampleSheet) && statSync(sampleSheet).isFile();
  const sheet = isFile && { sampleSheet: relative(dirname(resolve(path)), sampleSheet).replaceAll(sep, "/") };
  const record = withoutEmpty({ ...options, ...sheet });
  return Object.keys(record).length > 0 ? record : undefined;
}

/** The options with which to read `path` as the result's own files were read, less those that `flags` give. */
export function recalledReading(result: AnyGraph, path: string, flags: Flags): Flags {
  if (flags.readAfresh) return {};
  const { data, error } = readingSchema.safeParse(result.getAttribute("reading") ?? {});
  if (error)
    throw new InputError(`The result's "reading" has a bad ${error.issues[0].path.join(".") || "form"}. ${WAY_OUT}`);
  const sheet = data.sampleSheet !== undefined && { sampleSheet: join(dirname(path), data.sampleSheet) };
  return withoutEmpty(pick(without(readOptionsShape, flags), { ...data, ...sheet }));
}

/** Names from a result are exact, so they are never expanded as a flag's lists are. */
export function recalledDesign(result: AnyGraph): Flags {
  return withoutEmpty(designSchema.safeParse(result.getAttribute("options")).data ?? {});
}

export function describeRecalled(options: Flags): string {
  const typed = Object.entries(options).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? flagOf(name) : flagOf(name).replace("--", "--no-");
    return [value].flat().map((each) => `${flagOf(name)} ${each}`);
  });
  return `Reading with ${typed.join(" ")}, as the result records. ${WAY_OUT}`;
}

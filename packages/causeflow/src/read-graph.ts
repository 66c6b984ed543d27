import { InputError } from "@causeflow/core";
import { type AnyGraph, parseGraph } from "@causeflow/formats";
import type { FileInput, Readers } from "@causeflow/read";

export async function readGraphWith(readText: Readers["readText"], input: FileInput): Promise<AnyGraph> {
  const text = await readText(input);
  try {
    return await parseGraph(text);
  } catch (cause) {
    const isNamed = cause instanceof InputError && typeof input === "string";
    throw isNamed ? new InputError(`${input}: ${cause.message}`, { cause }) : cause;
  }
}

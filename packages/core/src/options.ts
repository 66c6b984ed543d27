import type { z } from "zod";
import { InputError } from "./errors.js";

function quote(value: unknown): string {
  return typeof value === "number" || typeof value === "bigint" ? `${value}` : (JSON.stringify(value) ?? typeof value);
}

/** Fills in defaults, or throws one error that quotes every unknown or out-of-range option. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const parsed = schema.safeParse(options ?? {}, { reportInput: true });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `Unknown option ${issue.keys.map(quote).join(", ")}.`
      : `Option ${issue.path.join(".")} cannot be ${quote(issue.input)}. ${issue.message}.`,
  );
  throw new InputError(faults.join("\n"));
}

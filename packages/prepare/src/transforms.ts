// What --transform asks for: one kind for the table, and others for single columns.
import { InputError, listed } from "@causeflow/core";
import type { ColumnTransform, PrepareSettings, TableTransform } from "./options.js";

type Settings = Pick<PrepareSettings, "transform">;

function entriesOf({ transform }: Settings): [pattern: string, kind: string][] {
  if (typeof transform === "object" && !Array.isArray(transform)) return Object.entries(transform);
  // A name may hold "=" itself.
  return [transform]
    .flat()
    .map((entry) => [entry.slice(0, Math.max(0, entry.lastIndexOf("="))), entry.slice(entry.lastIndexOf("=") + 1)]);
}

export function tableTransform(settings: Settings): TableTransform {
  const kinds = [...new Set(entriesOf(settings).flatMap(([pattern, kind]) => (pattern === "" ? kind : [])))];
  if (kinds.length > 1)
    throw new InputError(`--transform takes one kind for the whole table, and was given ${listed(kinds)}.`);
  return (kinds[0] ?? "auto") as TableTransform;
}

/** In the order given, so that a later one overrides an earlier. */
export function columnTransforms(settings: Settings): [pattern: string, kind: ColumnTransform][] {
  return entriesOf(settings).filter(([pattern]) => pattern !== "") as [string, ColumnTransform][];
}

/** How many earlier rows a transform needs. */
export function orderOf(kind: string | undefined): number {
  if (kind === "returns" || kind === "differences") return 1;
  return kind?.endsWith("-differences") ? 2 : 0;
}

export function needsTimeOrder(settings: Pick<PrepareSettings, "transform" | "lags">): boolean {
  return settings.lags !== 0 || entriesOf(settings).some(([, kind]) => kind === "auto-returns" || orderOf(kind) > 0);
}

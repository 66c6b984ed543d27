import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { InputError } from "@causeflow/core";
import type { AnyGraph, Format } from "@causeflow/formats";
import { isIncomplete, renderShape } from "@causeflow/formats";
import type { Table } from "@causeflow/read";
import { render } from "@causeflow/report";
import { type Destination, writeFile } from "./files.js";
import { type Flags, pick } from "./flags.js";
import { type Content, type Log, print, say } from "./terminal.js";

interface Delivery<Kind extends Format> {
  files: readonly Destination<Kind>[];
  /** The format for standard output, if anything goes there. */
  shown?: Kind;
  log: Log;
}

/** Writes a result to its files and then to standard output. One that fails does not cost the others. */
export async function deliver<Kind extends Format>(
  write: (format: Kind) => Content | Promise<Content>,
  { files, shown, log }: Delivery<Kind>,
): Promise<void> {
  const failures: unknown[] = [];
  const attempt = async (format: Kind, send: (content: Content) => Promise<void>): Promise<void> => {
    try {
      await send(await write(format));
    } catch (error) {
      failures.push(error);
    }
  };
  for (const { path, format } of files) await attempt(format, (content) => writeFile(path, content, log));
  if (shown) await attempt(shown, print);

  const refusals = failures.filter((error) => error instanceof InputError);
  if (refusals.length < failures.length) throw failures.find((error) => !(error instanceof InputError));
  if (refusals.length > 0) throw new InputError(refusals.map(({ message }) => message).join("\n"));
}

/** Most formats cannot be asked whether they hold a complete result, so a partial graph spares every earlier file. */
function besideAnyEarlier({ path, format }: Destination): Destination {
  if (!existsSync(path)) return { path, format };
  const extension = extname(path);
  const stem = `${path.slice(0, -extension.length)}.partial`;
  let beside = stem + extension;
  for (let copy = 2; existsSync(beside); copy++) beside = `${stem}-${copy}${extension}`;
  say(`note: ${path} is left as it was. The partial graph goes to ${beside}.`);
  return { path: beside, format };
}

/** `source` is the file that gives a report its title, and `data` the table for its plots. */
export function deliverGraph(
  graph: AnyGraph,
  { source, data, flags, ...delivery }: Delivery<Format> & { source: string; data?: Table; flags: Flags },
): Promise<void> {
  const options = { ...pick(renderShape, flags), data, title: source === "-" ? undefined : basename(source) };
  const files = isIncomplete(graph) ? delivery.files.map(besideAnyEarlier) : delivery.files;
  return deliver((format) => render(graph, format, options), { ...delivery, files });
}

// What `discover` and `orient` share: read, run while showing progress, and write the graph, whole or partial.

import { basename } from "node:path";
import type { AnyGraph } from "@causeflow/formats";
import { FORMATS } from "@causeflow/formats";
import type { Table } from "@causeflow/read";
import { type DiscoverOptions, type DiscoveryEvent, discoverOptionsShape, resultOf } from "@causeflow/stage";
import { type Observable, tap } from "rxjs";
import type { Invocation } from "./catalogue/entry.js";
import { deliverGraph } from "./deliver.js";
import { EXIT } from "./exit-codes.js";
import { destinationsOf } from "./files.js";
import { pick } from "./flags.js";
import { inputFiles, openTable } from "./input.js";
import { interruption } from "./interrupt.js";
import { createProgress } from "./progress.js";
import { graphOutputShape } from "./result-options.js";

type Start = (table: Table, options: DiscoverOptions) => Observable<DiscoveryEvent>;

/** The longest delay that a timer takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** A search that starts from a `given` graph needs only its variables. */
export async function search(
  paths: string[],
  { args, flags, log }: Invocation,
  start: Start,
  given?: AnyGraph,
): Promise<number> {
  const { output, format = "table" } = pick(graphOutputShape, flags);
  const files = destinationsOf(output, FORMATS, inputFiles(args, flags));
  const { timeLimit } = pick(discoverOptionsShape, flags);
  const deadline = performance.now() + 1000 * (timeLimit ?? Number.POSITIVE_INFINITY);
  const expiry = timeLimit ? AbortSignal.timeout(Math.min(Math.ceil(1000 * timeLimit), MAX_DELAY_MS)) : undefined;
  // There is nothing to save yet, so Ctrl-C is left to end the process at once.
  const opened = await openTable(paths, flags, given, expiry).catch((error: unknown) => {
    if (!expiry?.aborted || error !== expiry.reason) throw error;
  });
  if (!opened) {
    process.stderr.write("The run reached its time limit while reading the data, so there is no graph.\n");
    return EXIT.stoppedAtLimit;
  }
  const { table, options, reading } = opened;

  const progress = await createProgress(log, process.stderr.isTTY && !flags.quiet);
  const stop = interruption();
  const timeLeft = timeLimit && Math.max(1, deadline - performance.now()) / 1000;
  const events = start(table, { ...pick(discoverOptionsShape, options), timeLimit: timeLeft, stop });
  const graph = await resultOf(events.pipe(tap(progress.show))).finally(progress.close);
  if (reading) graph.setAttribute("reading", reading);

  await deliverGraph(graph, {
    files,
    shown: format,
    log,
    source: paths.map((path) => basename(path)).join(", "),
    data: table,
    flags,
  });
  if (graph.getAttribute("complete")) return EXIT.done;
  return stop.aborted ? EXIT.interrupted : EXIT.stoppedAtLimit;
}

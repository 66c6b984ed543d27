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
import { inputFiles } from "./input.js";
import { interruption } from "./interrupt.js";
import { openInTime } from "./open-in-time.js";
import { createProgress } from "./progress.js";
import { graphOutputShape } from "./result-options.js";

type Start = (table: Table, options: DiscoverOptions) => Observable<DiscoveryEvent>;

/** A search that starts from a `given` graph needs only its variables. */
export async function search(
  paths: string[],
  { args, flags, log }: Invocation,
  start: Start,
  given?: AnyGraph,
): Promise<number> {
  const { output, format = "table" } = pick(graphOutputShape, flags);
  const files = destinationsOf(output, FORMATS, inputFiles(args, flags));
  const opened = await openInTime(paths, flags, given);
  if (!opened) return EXIT.stoppedAtLimit;
  const { table, options, reading, timeLeft } = opened;

  const progress = await createProgress(log, process.stderr.isTTY && !flags.quiet);
  const stop = interruption();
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

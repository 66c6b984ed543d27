import { readGraph } from "@causeflow/causeflow";
import { cutAround, FORMATS, withLikelyArrows } from "@causeflow/formats";
import type { Invocation } from "../catalogue/entry.js";
import { deliverGraph } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, openTable } from "../input.js";
import { expandLists } from "../lists.js";
import { exportShape } from "../result-options.js";

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const { output, format, data, around, minProbability } = pick(exportShape, await expandLists(flags));
  const files = destinationsOf(output, FORMATS, inputFiles(args, flags));
  const whole = await readGraph(args[0]);
  const graph = minProbability === undefined ? whole : withLikelyArrows(whole, minProbability);
  // The plots allow for what the search did, which takes all of its columns.
  const opened = data === undefined ? undefined : await openTable(data, flags, whole);
  if (around) cutAround(graph, around);
  if (!opened && files.some((file) => file.format === "html")) {
    log("note: A result holds no rows, so the report has no scatter plots. --data FILE adds them.");
  }
  const shown = format ?? (files.length === 0 ? "table" : undefined);
  await deliverGraph(graph, { files, shown, log, source: data ?? args[0], data: opened?.table, flags });
  return EXIT.done;
}

import { checkGraph, readGraph, renderCheck } from "@causeflow/causeflow";
import { counted, listed } from "@causeflow/core";
import type { PictureFormat } from "@causeflow/formats";
import { formatConfidence, PICTURE_FORMATS } from "@causeflow/formats";
import type { GraphCheck } from "@causeflow/questions";
import { checkOptionsShape } from "@causeflow/questions";
import { aligned, figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, openTable } from "../input.js";
import { pairOutputShape } from "../options.js";
import { createProgress } from "../progress.js";

async function section(heading: string, titles: string[], rows: string[][]): Promise<string[]> {
  return rows.length > 0 ? ["", ...(await aligned([[heading, ...titles], ...rows]))] : [];
}

function verdictOf({ fits, tested }: GraphCheck): string {
  if (!fits) return `The graph does not fit the data (${counted(tested, "independence")} tested).`;
  if (tested === 0) return "The graph claims no independence that could be tested, and no arrow seems reversed.";
  return `The graph fits the data (${counted(tested, "independence")} tested).`;
}

async function describe(result: GraphCheck): Promise<string> {
  const missing = result.missing.map(({ pair, given, qValue }) => [
    pair.join(" -- ") + (given.length > 0 ? ` (given ${listed(given, undefined, String)})` : ""),
    figure(qValue),
  ]);
  const reversed = result.reversed.map(({ source, target, probability }) => [
    `${source} -> ${target}`,
    formatConfidence(probability),
  ]);
  const unsupported = result.unsupported.map(({ source, target, confounded, pValue }) => [
    `${source} ${confounded ? "<->" : "->"} ${target}`,
    figure(pValue),
  ]);
  return toText([
    verdictOf(result),
    ...(await section("Missing links", ["q"], missing)),
    ...(await section("Probably the other way", ["probability"], reversed)),
    ...(await section("Not needed", ["p"], unsupported)),
  ]);
}

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const [graphPath, ...paths] = args;
  const { output, format } = pick(pairOutputShape, flags);
  const files = destinationsOf(output, [...PICTURE_FORMATS, "json"], inputFiles(args, flags));
  const graph = await readGraph(graphPath);
  const { table, options } = await openTable(paths, flags, graph);
  const progress = await createProgress(log, process.stderr.isTTY && !flags.quiet);
  const result = await checkGraph(graph, table, {
    ...pick(checkOptionsShape, options),
    onEvent: progress.show,
  }).finally(progress.close);
  await deliver(
    (kind: "table" | "json" | PictureFormat) =>
      kind === "table" ? describe(result) : kind === "json" ? toJson(result) : renderCheck(graph, result, kind),
    { files, shown: format, log },
  );
  return EXIT.done;
}

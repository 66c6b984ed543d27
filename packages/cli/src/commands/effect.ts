import { existsSync } from "node:fs";
import { readGraph, renderEffect } from "@causeflow/causeflow";
import { InputError, quoted } from "@causeflow/core";
import type { DoseResponse, Effect, Responses } from "@causeflow/effects";
import { PICTURE_FORMATS } from "@causeflow/formats";
import { toJson } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { curveCsv, describeEffect, describeResponses } from "../effect-answer.js";
import { openModel } from "../effect-model.js";
import { effectOutputShape, effectShape } from "../effect-options.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, logNotice } from "../input.js";

/** The graph and the files, and the pair that may follow them. A column may share its name with a file. */
function splitArguments(args: string[], nodes: readonly string[]): [paths: string[], pair: string[]] {
  const isName = (word: string): boolean => nodes.includes(word) || (word !== "-" && !existsSync(word));
  const names = args.slice(2).slice(-2).filter(isName);
  if (names.length === 0) return [args, []];
  if (
    args.length < 4 ||
    (names.length === 1 && !nodes.includes(args[args.length - 2]) && existsSync(args[args.length - 2]))
  ) {
    throw new InputError(
      `${quoted(names[0])} is no file. Name both a cause and an outcome after the files, or neither.`,
    );
  }
  return [args.slice(0, -2), args.slice(-2)];
}

/** Joined files lend their names to their columns, so a file's name will do for the only column that has it. */
function columnFor(name: string, columns: readonly string[], paths: readonly string[]): string {
  if (columns.includes(name) || !paths.some((path) => path.includes(name))) return name;
  const named = columns.filter((column) => column.endsWith(`_${name}`));
  return named.length === 1 ? named[0] : name;
}

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const { output, format } = pick(effectOutputShape, flags);
  const graph = await readGraph(args[0]);
  const [paths, pair] = splitArguments(args, graph.nodes());

  const files = destinationsOf(output, [...PICTURE_FORMATS, "csv", "json", "table"], inputFiles(paths, flags));
  const { model, options } = await openModel(graph, paths.slice(1), flags, log);
  const [cause, outcome] = pair.map((name) => columnFor(name, model.columns, paths.slice(1)));
  const [{ among }, { from, to, periods }] = [options, flags].map((given) => pick(effectShape, given));
  if (cause === undefined ? (from ?? to) !== undefined : among) {
    throw new InputError("--from and --to go with a cause and an outcome, and --among with neither.");
  }
  const question = { cause, outcome, from, to, periods };
  const answer = cause === undefined ? model.responses({ among, periods }) : model.effect(question);
  for (const notice of answer.notices) logNotice(notice, log);
  let curve: DoseResponse | Effect | Responses | undefined =
    "responses" in answer || answer.response ? answer : undefined;
  await deliver(
    (kind) => {
      if (kind === "table") return "responses" in answer ? describeResponses(answer) : describeEffect(answer);
      if (kind === "json") return toJson(answer);
      curve ??= model.doseResponse(question);
      return kind === "csv" ? curveCsv(curve) : renderEffect(curve, kind);
    },
    { files, shown: format, log },
  );
  return EXIT.done;
}

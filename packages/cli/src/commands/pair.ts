import { counted, grouped, listed } from "@causeflow/core";
import { formatConfidence, PICTURE_FORMATS } from "@causeflow/formats";
import { directionOptionsShape } from "@causeflow/orientation";
import type { PairResult } from "@causeflow/pipeline";
import { orientPair } from "@causeflow/pipeline";
import { MODEL_NAMES, phraseDoubts, renderPair } from "@causeflow/report";
import { aligned, figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, openTable, requireQuantities, takeColumns } from "../input.js";
import { pairOutputShape } from "../options.js";
import { ownParts } from "./own-parts.js";

const MISLEADING =
  "The conditional variances are misleading here: the effect varies more given the cause than the reverse. " +
  "Methods that go by likelihood, such as carefl-m, often point the wrong way on such data.";

export async function describePair(x: string, y: string, result: PairResult): Promise<string> {
  const { direction, decided, doubts, flow, scores, conditionalVariances, rows, rowsUsed } = result;
  const arrows = { forward: `${x} -> ${y}`, backward: `${y} -> ${x}` };
  const chance = `probability ${formatConfidence(result.probability)}`;
  const sides = (["forward", "backward"] as const).map((side) => [
    arrows[side],
    figure(scores[side]),
    figure(conditionalVariances[side]),
  ]);
  return toText([
    decided
      ? `${arrows[direction]} (${chance})`
      : `Undecided: the data cannot tell the direction. The better guess is ${arrows[direction]} (${chance}).`,
    !decided && phraseDoubts(doubts),
    "",
    ...(await aligned([["direction", "score", "conditional variance"], ...sides])),
    "",
    `The direction test prefers the lower score. From ${flow ? `a ${MODEL_NAMES[flow]}, fitted both ways to ` : ""}${rowsUsed < rows ? `${grouped(rowsUsed)} of ` : ""}${counted(rows, "complete row")}.`,
    result.misleadingVariances && MISLEADING,
  ]);
}

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const [paths, names] = [args.slice(0, -2), args.slice(-2)];
  const { output, format: shown } = pick(pairOutputShape, flags);
  const files = destinationsOf(output, [...PICTURE_FORMATS, "json", "table"], inputFiles(paths, flags));
  const { table, options } = await openTable(paths, flags, names);
  const prepared = takeColumns(table, names, options, log);
  requireQuantities(prepared);

  const settings = pick(directionOptionsShape, flags);
  const covariates = prepared.context.map(({ name }) => name);
  const [x, y] = covariates.length > 0 ? ownParts(prepared) : prepared.variables;
  if (covariates.length > 0) log(`note: Both columns are taken less what ${listed(covariates)} explains.`);
  const result = await orientPair(x.values, y.values, settings);
  await deliver(
    (format) => {
      if (format === "table") return describePair(x.name, y.name, result);
      if (format === "json") return toJson({ x: x.name, y: y.name, ...result, notices: prepared.notices });
      return renderPair(x, y, result, format, settings);
    },
    { files, shown, log },
  );
  return EXIT.done;
}

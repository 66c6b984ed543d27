import { renderEffect } from "@causeflow/causeflow";
import type { DoseResponse, Effect } from "@causeflow/effects";
import { PICTURE_FORMATS } from "@causeflow/formats";
import { aligned, figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { csvLines, openModel } from "../effect-model.js";
import { effectOutputShape, effectShape } from "../effect-options.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, logNotice } from "../input.js";

/** A cause such as a year needs more figures than an estimate does. */
const shown = (value: number | string): string =>
  typeof value === "number" ? `${Number(value.toPrecision(5))}` : value;

async function describe({
  cause,
  outcome,
  from,
  to,
  estimate,
  low,
  high,
  identified,
  response,
}: Effect): Promise<string> {
  const change = `Setting ${cause} to ${shown(to)} in place of ${shown(from)}`;
  const verdict = !identified && "Not identified: the graph leaves other answers open, and the interval spans them.";
  if (!response) {
    return toText([
      `${change} changes the mean of ${outcome} by ${figure(estimate)} (95% interval ${figure(low)} to ${figure(high)}).`,
      verdict,
    ]);
  }
  const rows = response.map((row) => [`${row.period}`, ...[row.estimate, row.low, row.high].map(figure)]);
  return toText([
    `${change}, for one period, changes the mean of ${outcome} as follows.`,
    verdict,
    "",
    ...(await aligned([["periods later", "change", "95% from", "to"], ...rows])),
  ]);
}

function toCsv(curve: DoseResponse | Effect): string {
  const rows = "points" in curve ? curve.points : (curve.response ?? []);
  return csvLines([Object.keys(rows[0]), ...rows.map((row) => Object.values(row))]);
}

export async function run({ args: [graph, path, cause, outcome], flags, log }: Invocation): Promise<number> {
  const { output, format } = pick(effectOutputShape, flags);
  const files = destinationsOf(output, [...PICTURE_FORMATS, "csv", "json", "table"], inputFiles([graph, path], flags));
  const { model } = await openModel([graph, path], flags, log);
  const question = { cause, outcome, ...pick(effectShape, flags) };
  const effect = model.effect(question);
  for (const notice of effect.notices) logNotice(notice, log);
  let curve: DoseResponse | Effect | undefined = effect.response ? effect : undefined;
  await deliver(
    (kind) => {
      if (kind === "table") return describe(effect);
      if (kind === "json") return toJson(effect);
      curve ??= model.doseResponse(question);
      return kind === "csv" ? toCsv(curve) : renderEffect(curve, kind);
    },
    { files, shown: format, log },
  );
  return EXIT.done;
}

// The answers of `effect`, as text and as rows.
import { counted, toDigits } from "@causeflow/core";
import type { DoseResponse, Effect, Responses } from "@causeflow/effects";
import { aligned, figure, toText } from "./answer.js";
import { csvLines } from "./effect-model.js";

type Interval = Pick<Effect, "estimate" | "low" | "high">;

/** A cause such as a year needs more figures than an estimate does. */
const shown = (value: number | string): string => (typeof value === "number" ? `${toDigits(value, 5)}` : value);

export async function describeEffect({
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
  const verdict = !identified && "Not identified: other answers are open, and the interval spans them.";
  if (!response) {
    return toText([
      `${change} changes the mean of ${outcome} by ${figure(estimate)} (${Number.isFinite(low + high) ? `95% interval ${figure(low)} to ${figure(high)}` : "the data put no bounds on it"}).`,
      verdict,
    ]);
  }
  const figures = (interval: Interval): string[] => [interval.estimate, interval.low, interval.high].map(figure);
  const rows = response.map((row) => [`${row.period}`, ...figures(row), ...(row.change ? figures(row.change) : [])]);
  const header = [
    "periods later",
    "change",
    "95% from",
    "to",
    ...(response[0].change ? ["as analysed", "95% from", "to"] : []),
  ];
  return toText([
    `${change}, for one period, changes the mean of ${outcome} as follows.`,
    verdict,
    "",
    ...(await aligned([header, ...rows])),
  ]);
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;

export async function describeResponses({ series, periods, responses, forecasts }: Responses): Promise<string> {
  const shares = series.map((name) => [
    name,
    ...responses
      .filter(({ outcome }) => outcome === name)
      .map(
        ({ share }) => `${percent(share.estimate)} (${Math.round(100 * share.low)}-${Math.round(100 * share.high)})`,
      ),
  ]);
  const gains = forecasts.map(
    ({ column, gain, rows }) =>
      `The leads of ${column} ${gain < 0 ? "raise" : "cut"} its squared forecast error by ${percent(Math.abs(gain))} on the last ${counted(rows, "row")}, which the fit had not seen.`,
  );
  return toText([
    `The share of each series' forecast variance, ${counted(periods, "period")} on, that comes from each shock (95% interval):`,
    "",
    ...(await aligned([["series", ...series.map((name) => `from ${name}`)], ...shares])),
    "",
    ...gains,
    "-o responses.svg draws every response, and -o responses.csv gives their numbers.",
  ]);
}

function flattened({ change, ...period }: NonNullable<Effect["response"]>[number]): object {
  return { ...period, ...(change && { change: change.estimate, changeLow: change.low, changeHigh: change.high }) };
}

export function curveCsv(curve: DoseResponse | Effect | Responses): string {
  const rows: object[] =
    "responses" in curve
      ? curve.responses.flatMap(({ cause, outcome, size, response }) =>
          response.map((row) => ({ cause, outcome, size, ...flattened(row) })),
        )
      : "points" in curve
        ? curve.points
        : (curve.response ?? []).map(flattened);
  const header = [...new Set(rows.flatMap(Object.keys))];
  return csvLines([header, ...rows.map((row) => header.map((name) => Reflect.get(row, name)))]);
}

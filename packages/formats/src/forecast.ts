import { counted, forecastSchema } from "@causeflow/core";
import { formatShare } from "./text.js";

/** What the leads of a series did for its forecast, from its node's `forecast`. Undefined if that says nothing. */
export function phraseForecast(series: string, forecast: unknown): string | undefined {
  const { data } = forecastSchema.safeParse(forecast);
  if (!data) return undefined;
  const change = `${data.gain < 0 ? "raise" : "cut"} its squared forecast error by ${formatShare(Math.abs(data.gain))}`;
  return `The leads into ${series} ${change}, on ${counted(data.rows, "later row")}.`;
}

// What an arrow does to its effect, and how steadily, in plain words.

import type { EdgeAttributes } from "@causeflow/core";
import type { Findings, Linked } from "./findings.js";
import { figure, paragraph, percent } from "./words.js";

export function phraseEffect(findings: Findings, { source, target, evidence: { effect, decided } }: Linked): string {
  if (!effect) return "";
  const { slope, low, high } = effect;
  const [cause, outcome] = [source, target].map((name) => {
    const units = findings.unitsOf(name);
    return units ? `${name} (in ${units})` : name;
  });
  const lead = `${decided ? "One" : "If the arrow is right, one"} more unit of ${cause}`;
  const held = "on average, with its other causes held";
  if (low <= 0 && high >= 0) {
    return `${lead} changes ${outcome} by ${figure(slope)} ${held}, but the sign is unclear (95% interval ${figure(low)} to ${figure(high)}).`;
  }
  const [verb, size, least, most] =
    slope > 0 ? (["raises", slope, low, high] as const) : (["lowers", -slope, -high, -low] as const);
  return `${lead} ${verb} ${outcome} by ${figure(size)} ${held} (95% interval ${figure(least)} to ${figure(most)}).`;
}

export function phraseActsOn({ target, acrossTime, evidence: { actsOn } }: Linked): string {
  if (actsOn === "both") return `It acts on both the mean of ${target} and its spread.`;
  if (actsOn !== "spread") return actsOn ? `It acts on the mean of ${target}.` : "";
  const caution = acrossTime ? `: it tells how far ${target} will move, and not which way` : "";
  return `It acts on the spread of ${target}, not on its mean${caution}.`;
}

export function phraseStability({ stability }: EdgeAttributes): string {
  return stability
    ? `${percent(stability.link)} of the subsamples had the link, and ${percent(stability.direction)} of those agreed on its direction.`
    : "";
}

export function phrasePeriod({ period }: EdgeAttributes): string {
  if (period?.holds !== "in-part") return period ? "It holds all through the period." : "";
  const span = paragraph(
    period.from && `from ${period.from}`,
    period.to && `${period.from ? "to" : "until"} ${period.to}`,
  );
  return `It holds in only part of the period${span && `, ${span}`}.`;
}

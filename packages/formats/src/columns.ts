// The edge table for people, as both the terminal and the report show it.

import { type Edge, signOf } from "./edges.js";
import { isOnlyLinkSure, standingOf } from "./standing.js";
import { formatConfidence, formatPValue, formatShare, formatSigned, visible } from "./text.js";

export interface Column {
  title: string;
  help: string;
  numeric: boolean;
  /** What the column sorts by; undefined where the edge has no value. */
  value(edge: Edge): string | number | undefined;
  text(edge: Edge): string;
}

function textColumn(title: string, help: string, value: (edge: Edge) => string | undefined): Column {
  return { title, help, numeric: false, value, text: (edge) => visible(value(edge) ?? "") };
}

type NumericField = { [Name in keyof Edge]-?: Edge[Name] extends number | undefined ? Name : never }[keyof Edge];

function numberColumn(title: string, help: string, field: NumericField, format: (value: number) => string): Column {
  return {
    title,
    help,
    numeric: true,
    value: (edge) => edge[field],
    text: (edge) => (edge[field] === undefined ? "" : format(edge[field])),
  };
}

export function arrowOf(edge: Edge): string {
  if (edge.hiddenCause === "pair") return "<->";
  if (!edge.directed) return "--";
  if (edge.decided) return "->";
  return standingOf(edge) === "likely" ? "~>" : "-?>";
}

function stateOf(edge: Edge): string | false {
  const standing = standingOf(edge);
  if (standing === "confounded") return "hidden cause";
  if (standing === "provisional") return standing;
  if (standing === "decided" || standing === "undirected") return false;
  return edge.doubts ? `${standing}: ${edge.doubts.join(", ")}` : standing;
}

function periodOf({ period }: Edge): string | false {
  if (period?.holds !== "in-part") return false;
  const { from, to } = period;
  return ["only", from && `from ${from}`, to && `until ${to}`, !from && !to && "in part"].filter(Boolean).join(" ");
}

function noteOf(edge: Edge): string | undefined {
  return (
    [edge.feedback && "closes a loop", isOnlyLinkSure(edge) && "sure link", stateOf(edge), periodOf(edge)]
      .filter(Boolean)
      .join("; ") || undefined
  );
}

function basisOf({ basis, condition }: Edge): string | undefined {
  return condition === undefined ? basis : `${basis ?? "intervention"} (${condition})`;
}

const EFFECT: Column = {
  title: "effect",
  help: "The mean change for one unit of the cause; in brackets where its 95% interval holds 0",
  numeric: true,
  value: (edge) => edge.effect?.slope ?? edge.sign,
  text(edge) {
    if (!edge.effect) return ["-", "", "+"][signOf(edge) + 1];
    return signOf(edge) ? formatSigned(edge.effect.slope) : `(${formatSigned(edge.effect.slope)})`;
  },
};

/** It is the probability's share of the link's, and so adds nothing where those two are given. */
const CONFIDENCE: Column = {
  ...numberColumn("confidence", "How often such a direction proves right", "confidence", formatConfidence),
  value: (edge) => (edge.probability === undefined ? edge.confidence : undefined),
};

const COLUMNS = [
  textColumn("from", "The cause, if the direction is right", (edge) => edge.source),
  textColumn("", "Whether the arrow is decided, likely or a guess", arrowOf),
  textColumn("to", "The effect, if the direction is right", (edge) => edge.target),
  numberColumn("lag", "Rows from the cause to the effect", "lag", String),
  numberColumn("probability", "The chance that the arrow is real and points this way", "probability", formatConfidence),
  numberColumn("either way", "The chance that the two are directly linked", "linkProbability", formatConfidence),
  EFFECT,
  textColumn("acts on", "What the cause changes in the effect", (edge) => edge.actsOn),
  CONFIDENCE,
  textColumn("basis", "Why the arrow points this way", basisOf),
  numberColumn("strength", "0 to 1, like a partial correlation", "strength", (value) => value.toFixed(2)),
  numberColumn("p-value", "The largest p-value that the link survived", "pValue", formatPValue),
  numberColumn("rows", "Rows used", "rows", String),
  numberColumn("link", "Share of resamples with this link", "linkStability", formatShare),
  numberColumn("direction", "Share of those with this direction", "directionStability", formatShare),
  textColumn("note", "What counts against an arrow, and what else to know of it", noteOf),
];

/** The columns in which some edge has a value. */
export function columnsFor(edges: Edge[]): Column[] {
  return COLUMNS.filter((column) => edges.some((edge) => column.value(edge) !== undefined));
}

/** Findings before provisional links; then the likeliest, to the digits that are shown; then the strongest. */
export function byImportance(first: Edge, second: Edge): number {
  const chance = ({ probability, linkProbability }: Edge): number =>
    Number(formatConfidence(probability ?? linkProbability ?? 0));
  return (
    Number(first.provisional) - Number(second.provisional) ||
    chance(second) - chance(first) ||
    (second.strength ?? 0) - (first.strength ?? 0)
  );
}

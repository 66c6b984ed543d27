// How a picture draws each kind of node and edge, and the key to it.

import { DECIDED_CONFIDENCE } from "@causeflow/core";
import type { Attributes } from "graphology-types";
import { type Edge, signOf } from "../edges.js";
import type { Standing } from "../standing.js";
import { isOnlyLinkSure, LIKELY, standingOf } from "../standing.js";
import { formatConfidence, formatShare } from "../text.js";

export type DotAttributes = Record<string, string | number | boolean | undefined>;

export const INK = "#26323f";
/** sigma.js has no dashes, so a doubtful edge is pale instead. */
export const DOUBTFUL_COLOR = "#b4bbc5";
export const LIKELY_COLOR = "#6d7782";
const PROVISIONAL_COLOR = "#7f8996";
export const LOOP_COLOR = "#0b7a62";
const HIDDEN_COLOR = "#b5651d";
const LOADING_COLOR = `${HIDDEN_COLOR}66`;
/** A bar that stands off from its node. */
const BAR = "nonetee";

/** A colour that a caller chose, if Graphviz can take it as it is. */
export function ownColor(color: unknown): string | undefined {
  if (typeof color !== "string" || !/^(?:#[\da-f]{6}(?:[\da-f]{2})?|[a-z]+\d{0,3})$/i.test(color)) return undefined;
  const ours = [INK, DOUBTFUL_COLOR, LIKELY_COLOR, PROVISIONAL_COLOR, LOOP_COLOR, HIDDEN_COLOR];
  return ours.some((start) => color.startsWith(start)) ? undefined : color;
}

/** From a pale grey, for a link that no resample found, to full ink. */
function fadedInk(share: number): string {
  const opacity = 0.25 + 0.75 * Math.min(1, Math.max(0, share));
  return INK + Math.round(255 * opacity).toString(16);
}

/** Dots need more width than a line does, to be seen at all. */
function widthOf(strength: number | undefined, isDotted = false): number | undefined {
  return strength === undefined
    ? undefined
    : Number(((isDotted ? 1.4 : 0.7) + 1.8 * Math.min(1, Math.abs(strength))).toFixed(1));
}

function chancesOf(edge: Edge): string | false {
  const { probability, linkProbability = 0 } = edge;
  if (probability === undefined) return false;
  return formatConfidence(probability) + (isOnlyLinkSure(edge) ? ` (link ${formatConfidence(linkProbability)})` : "");
}

function labelOf(edge: Edge, roomy: boolean): string | undefined {
  const { lag, actsOn, feedback, linkStability, directionStability } = edge;
  const shares = [linkStability, directionStability].filter((share) => share !== undefined);
  const parts = [
    roomy && chancesOf(edge),
    feedback && "loop",
    lag && `lag ${lag}`,
    actsOn === "spread" && "spread",
    roomy && lag && actsOn === "both" && "mean and spread",
    roomy && shares.map(formatShare).join(" / "),
  ].filter(Boolean);
  return parts.length > 0 ? ` ${parts.join(", ")} ` : undefined;
}

const hasNoClearSign = (edge: Edge): boolean =>
  edge.directed && (edge.effect ?? edge.sign) !== undefined && !signOf(edge);

function headOf(edge: Edge): string | undefined {
  if (signOf(edge) < 0) return BAR;
  if (hasNoClearSign(edge)) return "vee";
  return edge.directed && !edge.decided ? "empty" : undefined;
}

/** Beside the looks stand attributes that Graphviz ignores, from which the edge is read back. */
export function edgeStyle(edge: Edge, { color, loading }: Attributes, roomy: boolean): DotAttributes {
  const { hiddenCause, lag, actsOn, probability, linkProbability, feedback } = edge;
  if (hiddenCause === "factor") {
    const arrowhead = loading < 0 ? BAR : undefined;
    return { hiddenCause, loading, color: LOADING_COLOR, arrowhead, penwidth: widthOf(loading / 2) };
  }
  const label = labelOf(edge, roomy);
  if (hiddenCause === "pair") {
    const looks = { dir: "both", arrowtail: "normal", color: HIDDEN_COLOR, penwidth: widthOf(edge.strength), label };
    // Neither end is the cause, so neither belongs above the other.
    return { probability, hiddenCause, lag, ...looks, constraint: false };
  }
  const faded = edge.linkStability === undefined ? undefined : fadedInk(edge.linkStability);
  const usual = feedback ? LOOP_COLOR : faded;
  return {
    probability,
    linkProbability,
    // Causes stay above their effects, and the loop runs back up.
    ...(feedback && { feedback, constraint: false }),
    color: ownColor(color) ?? (edge.provisional ? PROVISIONAL_COLOR : usual),
    dir: edge.directed ? undefined : "none",
    ...(edge.directed &&
      !edge.decided && { decided: false, style: standingOf(edge) === "guess" ? "dotted" : "dashed" }),
    arrowhead: headOf(edge),
    ...(edge.provisional
      ? { provisional: true, style: "dotted" }
      : { penwidth: widthOf(edge.strength, standingOf(edge) === "guess") }),
    sign: hasNoClearSign(edge) ? 0 : signOf(edge) || undefined,
    lag,
    actsOn,
    label,
  };
}

/** `drawn` is the number of the factor's loadings that the picture has. */
export function factorStyle({ share, reach }: Attributes, label: string, drawn: number): DotAttributes {
  const lines = [
    label,
    typeof share === "number" && `${formatShare(share)} of variance`,
    drawn < reach && `${drawn} of ${reach} arrows`,
  ];
  const looks = { shape: "ellipse", style: "dashed,filled", color: HIDDEN_COLOR, fillcolor: "#fdf6ee", fontsize: 10 };
  return { hiddenCause: "factor", share, ...looks, label: lines.filter(Boolean).join("\\n") };
}

/** The kinds of line, from the surest to the least. */
const LINES: [Standing, line: string, meaning: string][] = [
  ["decided", "Solid", "decided"],
  ["likely", "Dashed", `likely, from ${LIKELY} to ${DECIDED_CONFIDENCE}`],
  ["undecided", "Dashed", "undecided"],
  ["guess", "Dotted", `a guess, under ${LIKELY}`],
  ["provisional", "Dotted grey", "provisional, not fully tested"],
];

/** The kinds of line that these edges have. */
export function linesKey(edges: Edge[]): { standing: Standing; line: string; meaning: string }[] {
  const standings = new Set(edges.map(standingOf));
  return LINES.flatMap(([standing, line, meaning]) => (standings.has(standing) ? { standing, line, meaning } : []));
}

/** A sentence for each of the marks that tell a loop, a sign, a lag or a hidden cause, if the edges have it. */
export function marksKey(edges: Edge[]): string[] {
  const has = (holds: (edge: Edge) => unknown, sentence: string): string[] => (edges.some(holds) ? [sentence] : []);
  return [
    ...has((edge) => edge.feedback, "Green: closes a feedback loop."),
    ...has(signOf, "Arrowhead: raises. Bar: lowers."),
    ...has(hasNoClearSign, "Notched head: no clear sign."),
    ...has((edge) => edge.lag, "Lag: rows from cause to effect."),
    ...has(
      (edge) => edge.actsOn === "spread" || (edge.lag && edge.actsOn === "both"),
      "Spread: changes how much the effect varies.",
    ),
    ...has((edge) => edge.hiddenCause === "pair", "Two heads: a hidden common cause."),
    ...has((edge) => edge.hiddenCause === "factor", "Oval: a hidden factor, which lowers where it ends in a bar."),
  ];
}

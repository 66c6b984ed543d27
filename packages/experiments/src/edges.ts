// The search's edges, as the experiments leave them.
import { DECIDED_CONFIDENCE, type Doubt, type EdgeAttributes } from "@causeflow/core";
import { CONFOUNDED, DIRECTED, type Direction, doubted, type Edge, isDirected } from "@causeflow/graph";
import { TELLING_LEAD } from "./arrange.js";
import { chanceOf, type Verdict } from "./verdict.js";

/** No experiment is sure enough of its own labels for more. */
const MOST_CONFIDENCE = 0.995;
/** A lead below this many nats changes nothing. */
const FAINT_LEAD = 1;
/** Doubts about reading a direction from the shape of the noise, which no arrow that rests on experiments does... */
const OF_DIRECTION: readonly Doubt[] = ["direction", "misfit", "recording", "coarse", "counting-noise"];
/** ...and doubts about the link, which are answered once the effect has been seen to follow its cause. */
const OF_LINK: readonly Doubt[] = ["table-misfit", "unsteady", "weak-link", "hidden-cause"];

const rounded = (value: number): number => Number(value.toPrecision(4));

export interface Names {
  variables: readonly string[];
  levels: readonly string[];
}

function linkEvidence({ dependence }: Verdict, before?: Edge): EdgeAttributes {
  const { pValue = 1, strength = 0, rows = 0 } = dependence ?? {};
  const { basis, doubts, condition, ...kept } = before?.evidence ?? { basis: undefined };
  const measured = { pValue: rounded(pValue), strength: rounded(strength), rows };
  return { ...measured, ...kept, confidence: 0.5, decided: false };
}

export function confoundedEdge(verdict: Verdict, before: Edge | undefined, { variables, levels }: Names): Edge {
  if (before && (verdict.objector === undefined || verdict.gain > -FAINT_LEAD)) return { ...before, marks: CONFOUNDED };
  const evidence = { ...linkEvidence(verdict, before), condition: levels[verdict.objector ?? 0] };
  return { source: variables[verdict.source], target: variables[verdict.target], marks: CONFOUNDED, evidence };
}

/** What stands between this arrow and being decided, link and direction together. */
function doubtsAbout(verdict: Verdict, confidence: number, inherited: readonly Doubt[]): Doubt[] {
  const chances: [Doubt, number][] = [
    ["direction", confidence],
    ["weak-link", chanceOf(verdict.linkOdds)],
    ["hidden-cause", 1 - verdict.neither],
  ];
  if (chances.reduce((product, [, chance]) => product * chance, 1) >= DECIDED_CONFIDENCE) return [...inherited];
  const least = Math.min(...chances.map(([, chance]) => chance));
  const failing = chances.filter(([, chance]) => chance < DECIDED_CONFIDENCE || chance === least);
  return [...inherited, ...failing.map(([doubt]) => doubt)];
}

/** An arrow keeps the basis and the doubts that it came with, unless the experiments have something to say of it. */
function redirected(verdict: Verdict, arrow: Direction, before: Edge | undefined, names: Names): Edge {
  const [source, target] = [names.variables[arrow.source], names.variables[arrow.target]];
  const same = before && isDirected(before) && before.source === source ? before : undefined;
  const lead = arrow.source === verdict.source ? verdict.lead : -verdict.lead;
  const confidence = rounded(Math.min(MOST_CONFIDENCE, arrow.confidence));
  const isMoved = verdict.gain >= TELLING_LEAD && arrow.source === verdict.source;
  const made = (evidence: Partial<EdgeAttributes>, answered: readonly Doubt[]): Edge => {
    const inherited = (before?.evidence.doubts ?? []).filter(
      (doubt) => !answered.includes(doubt) && !(isMoved && OF_LINK.includes(doubt)),
    );
    const all = { ...linkEvidence(verdict, before), confidence, decided: true, ...evidence };
    return doubted(
      { source, target, marks: DIRECTED, evidence: all },
      ...doubtsAbout(verdict, all.confidence, inherited),
    );
  };

  if (arrow.basis === "knowledge" && (same || !isMoved)) {
    const edge = same ?? made({ basis: "knowledge", confidence: 1 }, OF_DIRECTION);
    return verdict.neither > 0.5 && edge.evidence.basis !== "knowledge" ? doubted(edge, "hidden-cause") : edge;
  }
  const isOwn = arrow.basis !== "propagation" && arrow.source === verdict.source && verdict.witness !== undefined;
  if (isOwn && (lead >= TELLING_LEAD || (lead >= FAINT_LEAD && !same?.evidence.decided))) {
    const condition = names.levels[verdict.witness as number];
    return made({ basis: "intervention", condition }, lead >= TELLING_LEAD ? OF_DIRECTION : ["direction"]);
  }
  if (arrow.basis === "propagation" && !(same && same.evidence.confidence >= confidence)) {
    return made({ basis: "propagation" }, OF_DIRECTION);
  }
  if (!same) return made({ basis: "tie-break", confidence: 0.5 }, []);
  const isContradicted = lead <= -FAINT_LEAD && confidence < same.evidence.confidence;
  const edge = isContradicted ? { ...same, evidence: { ...same.evidence, confidence } } : same;
  const doubts: Doubt[] = isContradicted && confidence < DECIDED_CONFIDENCE ? ["direction"] : [];
  return doubted(edge, ...doubts, ...(verdict.neither > 1 - DECIDED_CONFIDENCE ? ["hidden-cause" as const] : []));
}

export function directedEdge(verdict: Verdict, arrow: Direction, before: Edge | undefined, names: Names): Edge {
  const edge = redirected(verdict, arrow, before, names);
  return verdict.unsteady && edge.evidence.basis !== "knowledge" ? doubted(edge, "unsteady") : edge;
}

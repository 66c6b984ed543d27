// What is known of one link, in plain words.
import { type Basis, counted, DOUBTS, type EdgeAttributes, quoted } from "@causeflow/core";
import type { Confounded, ConfoundedEvidence, Finding, Findings, Linked } from "./findings.js";
import { figure, paragraph, percent } from "./words.js";

const REASONS: Record<Basis, string> = {
  knowledge: "background knowledge says so",
  time: "The cause comes first in time.",
  instrument: "An instrument that moves the cause moves the effect too.",
  intervention: "of how the two respond to an experiment",
  collider: "two causes that are not linked to each other meet there (a collider)",
  propagation: "the other way would make a cycle, or a collider that the tests did not find",
  "direction-test": "the model fits better this way round",
  refinement: "the whole graph fits better this way round",
  "tie-break": "some direction had to be chosen",
};

const METHOD_REASONS = new Map([
  ["carefl-h", "the noise is more nearly independent of the cause this way round"],
  ["carefl-m", "the data are more likely this way round"],
  ["anm-mm", "a mixture of mechanisms fits better this way round"],
]);

/** A finding, in parts that a page can set apart. Those that do not apply are empty. */
export interface Account {
  link: string;
  direction: string;
  doubts: string;
  effect: string;
  steadiness: string;
}

const NO_ACCOUNT: Account = { link: "", direction: "", doubts: "", effect: "", steadiness: "" };

/** `both` names the pair; `arrow` is the symbol between a cause and its effect. */
export function accountOf(findings: Findings, finding: Finding, both: string, arrow = "->"): Account {
  if (finding.verdict === "confounded") return { ...NO_ACCOUNT, link: phraseConfounded(finding, both) };
  const { evidence } = finding;
  if (evidence.pValue === undefined) {
    return { ...NO_ACCOUNT, link: `${both} are linked by an edge that was added after the search, and not tested.` };
  }
  return {
    link: `${both} are linked${phraseLink(evidence)}.`,
    direction: phraseDirection(findings, finding, arrow),
    doubts: phraseDoubts(evidence.doubts),
    effect: paragraph(phraseEffect(findings, finding), phraseActsOn(finding)),
    steadiness: paragraph(phraseStability(evidence), phrasePeriod(evidence)),
  };
}

function figuresOf({ pValue, strength, rows }: ConfoundedEvidence): string {
  const figures = [
    typeof pValue === "number" && `largest p = ${figure(pValue)}`,
    typeof strength === "number" && `strength ${figure(strength)}`,
    typeof rows === "number" && counted(rows, "row"),
  ];
  return `(${figures.filter(Boolean).join(", ")})`;
}

function phraseConfounded({ evidence }: Confounded, both: string): string {
  return paragraph(
    `${both} go together ${figuresOf(evidence)}, but a hidden common cause explains that better than an arrow either way.`,
    typeof evidence.condition === "string" && `The condition ${quoted(evidence.condition)} gave the evidence.`,
    "Changing one should not move the other.",
  );
}

function phraseLink(evidence: EdgeAttributes): string {
  if (evidence.provisional) return " only provisionally: the run stopped before it had finished testing the link";
  if (evidence.pValue === null) return " because the link was given, not tested";
  return `: no set that was tried separates them ${figuresOf(evidence)}`;
}

function phraseExperiment({ attributes }: Findings, { source, target }: Linked, level: string): string {
  const targets = attributes.conditions?.find((condition) => condition.level === level)?.targets ?? [];
  const experiment = `the condition ${quoted(level)}`;
  if (targets.includes(source) === targets.includes(target)) return `of how the two respond to ${experiment}`;
  return targets.includes(source)
    ? `${experiment} acts on ${source}, and ${target} follows`
    : `${experiment} acts on ${target}, and ${source} does not follow`;
}

function reasonFor(findings: Findings, link: Linked, basis: Basis): string {
  const { condition, test } = link.evidence;
  if (link.acrossTime) return `${link.source} comes earlier in time`;
  if (basis === "intervention" && condition !== undefined) return phraseExperiment(findings, link, condition);
  return (basis === "direction-test" && METHOD_REASONS.get(test?.method ?? "")) || REASONS[basis];
}

function phraseDirection(findings: Findings, link: Linked, arrow: string): string {
  const { basis, decided, doubts, confidence } = link.evidence;
  if (link.undirected || !basis) return "The independence tests leave its direction open.";
  const doubt = decided || doubts?.length ? "" : ", but the data do not decide it";
  return `The arrow is ${link.source} ${arrow} ${link.target} because ${reasonFor(findings, link, basis)}${doubt} (confidence ${percent(confidence)}).`;
}

/** A later release may have codes that this one has no words for; those stand for themselves. */
export function phraseDoubts(doubts: readonly string[] = []): string {
  const words = doubts.map((code) => (Object.hasOwn(DOUBTS, code) ? DOUBTS[code as keyof typeof DOUBTS] : code));
  return words.length > 0 ? `It is not decided: ${words.join("; and ")}.` : "";
}

function phraseEffect(findings: Findings, { source, target, evidence: { effect, decided } }: Linked): string {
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

function phraseActsOn({ target, acrossTime, evidence: { actsOn } }: Linked): string {
  if (actsOn === "both") return `It acts on both the mean of ${target} and its spread.`;
  if (actsOn !== "spread") return actsOn ? `It acts on the mean of ${target}.` : "";
  const caution = acrossTime ? `: it tells how far ${target} will move, and not which way` : "";
  return `It acts on the spread of ${target}, not on its mean${caution}.`;
}

function phraseStability({ stability }: EdgeAttributes): string {
  return stability
    ? `${percent(stability.link)} of the subsamples had the link, and ${percent(stability.direction)} of those agreed on its direction.`
    : "";
}

function phrasePeriod({ period }: EdgeAttributes): string {
  if (period?.holds !== "in-part") return period ? "It holds all through the period." : "";
  const span = paragraph(
    period.from && `from ${period.from}`,
    period.to && `${period.from ? "to" : "until"} ${period.to}`,
  );
  return `It holds in only part of the period${span && `, ${span}`}.`;
}

// What is known of one link, in plain words.

import { type Basis, counted, DOUBTS, type EdgeAttributes, quoted } from "@causeflow/core";
import { isOnlyLinkSure, phraseForecast, standingOf } from "@causeflow/formats";
import { phraseActsOn, phraseEffect, phrasePeriod, phraseStability } from "./effect.js";
import type { Confounded, ConfoundedEvidence, Finding, Findings, Linked } from "./findings.js";
import { figure, paragraph, percent } from "./words.js";

const REASONS: Record<Basis, string> = {
  knowledge: "background knowledge says so",
  time: "the cause comes first in time",
  instrument: "an instrument, which reaches the effect only through the cause, moves them both",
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
  chance: string;
  link: string;
  direction: string;
  dependence: string;
  doubts: string;
  effect: string;
  steadiness: string;
}

const NO_ACCOUNT: Account = {
  chance: "",
  link: "",
  direction: "",
  dependence: "",
  doubts: "",
  effect: "",
  steadiness: "",
};

/** `both` names the pair; `arrow` is the symbol between a cause and its effect. */
export function accountOf(findings: Findings, finding: Finding, both: string, arrow = "->"): Account {
  if (finding.verdict === "confounded") return { ...NO_ACCOUNT, link: phraseConfounded(findings, finding, both) };
  const { source, target, evidence, acrossTime } = finding;
  const isLead = acrossTime && findings.timeOf(source).column !== target;
  if (evidence.pValue === undefined) {
    return { ...NO_ACCOUNT, link: `${both} are linked by an edge that was added after the search, and not tested.` };
  }
  return {
    chance: paragraph(phraseChance(finding, arrow), phraseLoop(finding, arrow)),
    link: `${both} are linked${phraseLink(evidence)}.`,
    direction: phraseDirection(findings, finding, arrow),
    dependence: phraseDependence(finding),
    doubts: phraseDoubts(evidence.doubts),
    effect: paragraph(
      phraseEffect(findings, finding),
      phraseActsOn(finding),
      isLead && phraseForecast(target, findings.nodes.get(target)?.forecast),
    ),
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

function phraseConfounded(findings: Findings, { between, evidence }: Confounded, both: string): string {
  const hasArrow = findings.between(between).length > 1;
  const { probability } = evidence;
  return paragraph(
    hasArrow
      ? `Beside the arrow between them, a hidden common cause acts on ${both} ${figuresOf(evidence)}.`
      : `${both} go together ${figuresOf(evidence)}, but a hidden common cause explains that better than an arrow either way.`,
    probability !== undefined && `The hidden cause has a probability of ${percent(probability)}.`,
    typeof evidence.condition === "string" && `The condition ${quoted(evidence.condition)} gave the evidence.`,
    hasArrow ? "Only part of how they go together is the arrow's effect." : "Changing one should not move the other.",
  );
}

function phraseChance({ source, target, undirected, evidence }: Linked, arrow: string): string {
  const { probability, linkProbability } = evidence;
  const linked = linkProbability !== undefined && percent(linkProbability);
  if (undirected || probability === undefined) return linked ? `A direct link has a probability of ${linked}.` : "";
  const edge = { ...evidence, directed: true };
  const standing = standingOf(edge);
  return paragraph(
    `${source} ${arrow} ${target} has a probability of ${percent(probability)}: it is ${standing === "guess" ? "a guess" : standing}.`,
    isOnlyLinkSure(edge)
      ? `The link is sure (${linked}), though its direction is not.`
      : linked && !evidence.decided && `A direct link, either way, has ${linked}.`,
  );
}

function phraseLoop({ loop, feedback }: Linked, arrow: string): string {
  if (!loop) return feedback ? "It closes a feedback loop." : "";
  return `It ${feedback ? "closes" : "is part of"} the feedback loop ${loop.join(` ${arrow} `)}.`;
}

function phraseDependence({ source, target, evidence: { test } }: Linked): string {
  if (!test?.dependence) return "";
  const [forward, backward] = [test.dependence.forward, test.dependence.backward].map(figure);
  return `The noise depends on the cause by ${forward} with ${source} as the cause, and by ${backward} with ${target} (normalized HSIC, where 0 is independence).`;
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
  const { basis, decided, doubts, confidence, probability } = link.evidence;
  if (link.undirected || !basis) return "The independence tests leave its direction open.";
  const reason = `The arrow is ${link.source} ${arrow} ${link.target} because ${reasonFor(findings, link, basis)}`;
  if (probability !== undefined) return `${reason}.`;
  const doubt = decided || doubts?.length ? "" : ", but the data do not decide it";
  return `${reason}${doubt} (confidence ${percent(confidence)}).`;
}

/** A later release may have codes that this one has no words for; those stand for themselves. */
export function phraseDoubts(doubts: readonly string[] = []): string {
  const words = doubts.map((code) => (Object.hasOwn(DOUBTS, code) ? DOUBTS[code as keyof typeof DOUBTS] : code));
  return words.length > 0 ? `It is not decided: ${words.join("; and ")}.` : "";
}

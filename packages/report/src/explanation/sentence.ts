import type { Notice } from "@causeflow/core";
import type { Findings, Pair } from "./findings.js";
import { accountOf } from "./link.js";
import { sharedFactors, type Verdict } from "./verdict.js";
import { figure, joined, paragraph, percent } from "./words.js";

/** The verdict on a pair, in plain words. */
export function phrase(findings: Findings, verdict: Verdict, pair: Pair): string {
  const both = joined(pair);
  switch (verdict.verdict) {
    case "linked":
    case "confounded":
      return paragraph(...Object.values(accountOf(findings, verdict, both)));
    case "separated": {
      const given = [...verdict.given, ...namedFactors(sharedFactors(findings, pair))];
      return paragraph(
        `${both} are not linked: ${given.length > 0 ? `given ${joined(given)}, ` : ""}no dependence is left between them (p = ${figure(verdict.pValue)}).`,
        verdict.stage === "refinement" && "Refinement dropped the link.",
      );
    }
    case "unlikely":
      return `${both} are not linked: no test parted them, but all the evidence together makes a direct link unlikely${chanceOf(verdict)}.`;
    case "below-threshold":
      return `${both} were found to be linked, but the arrow was left out as less probable than was asked for${chanceOf(verdict)}.`;
    case "removed":
      return `${both} were linked by the search, and the link was taken out of this graph afterwards. No test parted them.`;
    case "unstable":
      return `${both} are linked in the whole table, but in only ${percent(verdict.link)} of the subsamples, so the link was dropped.`;
    case "set-aside":
      return withNotices(`${both} were not tested, as ${joined(verdict.columns)} had been set aside.`, verdict);
    case "forbidden":
      return `${both} are not linked: background knowledge forbids both directions.`;
    case "not-given":
      return `${both} are not linked in the graph that was given to be directed, and were not tested.`;
    case "both-past":
      return `${both} are both earlier values, and a link between those would only repeat one that ends in the present. Ask about ${joined(pair.map((name) => findings.timeOf(name).column))}.`;
    case "untested":
      return withNotices(`${both} are not linked, but may not have been tested.`, verdict);
    case "dropped":
      return withNotices(`${both} are dependent, but could not be linked.`, verdict);
    case "shared-factor":
      return `${both} are not linked: they go together only through ${joined(namedFactors(verdict.factors))}, and beyond that show no dependence (p above ${figure(verdict.alpha)}).`;
    case "independent":
      return `${both} are not linked: ${circumstances(findings)}, they show no dependence (p above ${figure(verdict.alpha)}).`;
  }
}

function chanceOf({ probability }: { probability?: number }): string {
  return probability === undefined ? "" : ` (probability ${percent(probability)})`;
}

function namedFactors(names: string[]): string[] {
  return names.map((name) => `hidden ${name}`);
}

function circumstances(findings: Findings): string {
  const allowed = findings.allowedFor();
  return allowed.length > 0 ? `allowing for ${joined(allowed)}` : "taken alone";
}

function withNotices(lead: string, { notices }: { notices: Notice[] }): string {
  return paragraph(lead, ...notices.map((notice) => notice.message));
}

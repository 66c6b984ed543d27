import type { Notice, NoticeCode, Separation } from "@causeflow/core";
import { compileKnowledge, knowledgeOptionsShape } from "@causeflow/graph";
import * as z from "zod";
import type { Finding, Findings, Pair } from "./findings.js";

export type Verdict =
  | Finding
  | ({ verdict: "separated" } & Pick<Separation, "given" | "pValue" | "stage">)
  /** No test parted the two, but the link is improbable. `probability` is that of the likelier arrow. */
  | { verdict: "unlikely"; probability?: number }
  /** Left out by `minProbability`. */
  | { verdict: "below-threshold"; probability?: number }
  /** The search linked the two, and the link was taken out of the graph afterwards. */
  | { verdict: "removed" }
  /** Found in too few subsamples for `minStability`. */
  | { verdict: "unstable"; link: number }
  | { verdict: "set-aside"; columns: string[]; notices: Notice[] }
  | { verdict: "forbidden" }
  /** The caller's graph, which `orient` directed, had no such link. */
  | { verdict: "not-given" }
  /** Both are lagged copies, and a link is kept only where it ends in the present. */
  | { verdict: "both-past" }
  /** The pair may never have been tested: the run stopped too soon, or the two share too few rows. */
  | { verdict: "untested"; notices: Notice[] }
  /** Dependent, but no direction was both allowed and free of cycles. */
  | { verdict: "dropped"; notices: Notice[] }
  /** These hidden factors act on both, and nothing else links them. */
  | { verdict: "shared-factor"; factors: string[]; alpha: number }
  /** Independent with no other variable given: the p-value, which is not kept, was above `alpha`. */
  | { verdict: "independent"; given: []; alpha: number };

export function sharedFactors({ attributes }: Findings, pair: Pair): string[] {
  const shared = attributes.factors?.filter(({ loadings }) => pair.every((name) => Object.hasOwn(loadings, name)));
  return shared?.map(({ name }) => name) ?? [];
}

/** Why a pair has no link. */
export function judge(findings: Findings, pair: Pair): Verdict {
  const { attributes, nodes } = findings;
  const isPair = (ends: readonly string[]): boolean => pair.every((name) => ends.includes(name));
  const unstable = attributes.unstable?.find((link) => isPair(link.pair));
  if (unstable) return { verdict: "unstable", link: unstable.link };
  const separation = attributes.separations.findLast((parted) => isPair(parted.pair));
  if (separation?.stage === "threshold") return { verdict: "below-threshold", probability: separation.probability };
  if (attributes.linked?.some(isPair)) return { verdict: "removed" };
  if (separation?.stage === "verdict") return { verdict: "unlikely", probability: separation.probability };
  if (separation)
    return { verdict: "separated", given: [...separation.given], pValue: separation.pValue, stage: separation.stage };
  if (attributes.linksGiven) return { verdict: "not-given" };
  const columns = [...nodes.keys()].filter((name) => pair.includes(name) && nodes.get(name)?.setAside);
  if (columns.length > 0) {
    const notices = attributes.notices.filter((notice) => notice.columns.some((name) => columns.includes(name)));
    return { verdict: "set-aside", columns, notices };
  }
  if (pair.every((name) => findings.timeOf(name).lag > 0)) return { verdict: "both-past" };
  if (isForbidden(findings, pair)) return { verdict: "forbidden" };
  const about = (code: NoticeCode): Notice[] =>
    attributes.notices.filter((notice) => notice.code === code && isPair(notice.columns));
  if (about("cycle-avoided").length > 0) return { verdict: "dropped", notices: about("cycle-avoided") };
  const doubts =
    // Only the edges of the variables that `around` names were kept.
    attributes.notices.some(({ code, columns }) => code === "around" && !pair.some((name) => columns.includes(name)))
      ? attributes.notices.filter(({ code }) => code === "around")
      : attributes.stoppedIn === "skeleton"
        ? attributes.notices.filter(({ code }) => code === "stopped")
        : about("too-few-shared-rows");
  if (doubts.length > 0) return { verdict: "untested", notices: doubts };
  const [factors, alpha] = [sharedFactors(findings, pair), Number(attributes.options.alpha)];
  return factors.length > 0
    ? { verdict: "shared-factor", factors, alpha }
    : { verdict: "independent", given: [], alpha };
}

function isForbidden(findings: Findings, pair: Pair): boolean {
  const timed = [...findings.nodes.keys()].map((name) => ({ name, ...findings.timeOf(name) }));
  const { forbids } = compileKnowledge(z.object(knowledgeOptionsShape).parse(findings.attributes.options), timed);
  const [a, b] = pair.map((name) => timed.findIndex((node) => node.name === name));
  return forbids(a, b) && forbids(b, a);
}

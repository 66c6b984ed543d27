import {
  type Basis,
  type CausalGraph,
  type EdgeAttributes,
  FORMAT_VERSION,
  type GraphAttributes,
  InputError,
  type Notice,
  type Separation,
} from "@causeflow/core";
import { compileKnowledge, type TimedNode } from "@causeflow/pc";
import { knowledgeOptionsShape } from "@causeflow/pc/options";
import { z } from "zod";
import { type GraphInput, serialize } from "./given-graph.js";

type Verdict =
  | { verdict: "linked"; source: string; target: string; undirected: boolean; evidence: EdgeAttributes }
  | ({ verdict: "separated" } & Omit<Separation, "pair">)
  /** Found in too few subsamples for `minStability`. */
  | { verdict: "unstable"; link: number }
  | { verdict: "set-aside"; columns: string[]; notices: Notice[] }
  | { verdict: "forbidden" }
  /** The caller's graph, which `orient` directed, had no such link. */
  | { verdict: "not-given" }
  | { verdict: "untested" }
  /** Independent with nothing given: the p-value, which is not kept, was above `alpha`. */
  | { verdict: "independent"; given: []; alpha: number };

export type Explanation = { pair: [string, string]; sentence: string } & Verdict;

type Result = ReturnType<CausalGraph["export"]> & { attributes: GraphAttributes };

const REASONS: Record<Basis, string> = {
  knowledge: "background knowledge says so",
  collider: "two causes that are not linked to each other meet there (a collider)",
  propagation: "the other way would make a cycle, or a collider that the tests did not find",
  "direction-test": "the model fits better this way round",
  refinement: "the whole graph fits better this way round",
  "tie-break": "some direction had to be chosen",
};

const figure = (value: number): string =>
  value !== 0 && value < 0.001 ? value.toExponential(1) : `${Number(value.toPrecision(2))}`;
const percent = (share: number): string => `${Math.floor(100 * share + 1e-9)}%`;

/** Says why two variables of a result are, or are not, linked. */
export function explain(graph: GraphInput, a: string, b: string): Explanation {
  const result = serialize(graph) as Result;
  if (result.attributes?.formatVersion !== FORMAT_VERSION) {
    throw new InputError(`Only a causeflow result of format version ${FORMAT_VERSION} holds the evidence to explain.`);
  }
  const pair: [string, string] = [`${a}`, `${b}`];
  const unknown = pair.filter((name) => !result.nodes.some((node) => node.key === name));
  if (unknown.length > 0)
    throw new InputError(`The graph has no variable ${unknown.map((name) => JSON.stringify(name)).join(" or ")}.`);
  if (pair[0] === pair[1]) throw new InputError(`Give two different variables, not ${JSON.stringify(a)} twice.`);
  const verdict = judge(result, pair);
  return { pair, ...verdict, sentence: phrase(verdict, `${a} and ${b}`) };
}

function judge({ attributes, nodes, edges }: Result, pair: [string, string]): Verdict {
  const isPair = (ends: readonly string[]): boolean => pair.every((name) => ends.includes(name));
  const edge = edges.find(({ source, target }) => isPair([source, target]));
  if (edge) {
    const { source, target, undirected = false } = edge;
    return { verdict: "linked", source, target, undirected, evidence: { ...(edge.attributes as EdgeAttributes) } };
  }
  const unstable = attributes.unstable?.find((link) => isPair(link.pair));
  if (unstable) return { verdict: "unstable", link: unstable.link };
  const separation = attributes.separations.find((parted) => isPair(parted.pair));
  if (separation)
    return { verdict: "separated", given: [...separation.given], pValue: separation.pValue, stage: separation.stage };
  if (attributes.linksGiven) return { verdict: "not-given" };
  const columns = nodes.filter((node) => pair.includes(node.key) && node.attributes?.setAside).map((node) => node.key);
  if (columns.length > 0) {
    const notices = attributes.notices.filter((notice) => notice.columns.some((name) => columns.includes(name)));
    return { verdict: "set-aside", columns, notices };
  }
  if (isForbidden({ attributes, nodes }, pair)) return { verdict: "forbidden" };
  if (attributes.stoppedIn === "skeleton") return { verdict: "untested" };
  return { verdict: "independent", given: [], alpha: Number(attributes.options.alpha) };
}

function isForbidden({ attributes, nodes }: Pick<Result, "attributes" | "nodes">, pair: [string, string]): boolean {
  const timed = nodes.map(
    ({ key, attributes: { column = key, lag = 0 } = {} }) => ({ name: key, column, lag }) as TimedNode,
  );
  const { forbids } = compileKnowledge(z.object(knowledgeOptionsShape).parse(attributes.options), timed);
  const [a, b] = pair.map((name) => timed.findIndex((node) => node.name === name));
  return forbids(a, b) && forbids(b, a);
}

function phrase(verdict: Verdict, both: string): string {
  switch (verdict.verdict) {
    case "linked":
      return `${both} are linked${phraseLink(verdict.evidence)}. ${phraseDirection(verdict)}${phraseStability(verdict.evidence)}`;
    case "separated": {
      const given = verdict.given.length > 0 ? `given ${new Intl.ListFormat("en-GB").format(verdict.given)}, ` : "";
      const stage = verdict.stage === "refinement" ? " Refinement dropped the link." : "";
      return `${both} are not linked: ${given}no dependence is left between them (p = ${figure(verdict.pValue)}).${stage}`;
    }
    case "unstable":
      return `${both} are linked in the whole table, but in only ${percent(verdict.link)} of the subsamples, so the link was dropped.`;
    case "set-aside":
      return [
        `${both} were not tested, as ${verdict.columns.join(" and ")} had been set aside.`,
        ...verdict.notices.map((notice) => notice.message),
      ].join(" ");
    case "forbidden":
      return `${both} are not linked: background knowledge forbids both directions.`;
    case "not-given":
      return `${both} are not linked in the graph that was given to be directed, and were not tested.`;
    case "untested":
      return `${both} may not have been tested: the run stopped before it had looked at every pair.`;
    case "independent":
      return `${both} are not linked: taken alone, they show no dependence (p above ${figure(verdict.alpha)}).`;
  }
}

function phraseLink({ pValue, strength, rows, provisional }: EdgeAttributes): string {
  if (provisional) return " only provisionally: the run stopped before it had finished testing the link";
  if (pValue === null) return " because the link was given, not tested";
  const size = strength === null ? "" : `, strength ${figure(strength)}`;
  return `: no set that was tried separates them (largest p = ${figure(pValue)}${size}, ${rows} rows)`;
}

function phraseDirection({ source, target, undirected, evidence }: Extract<Verdict, { verdict: "linked" }>): string {
  if (undirected || !evidence.basis) return "The independence tests leave its direction open.";
  const doubt = evidence.decided ? "" : ", but the data do not decide it";
  return `The arrow is ${source} -> ${target} because ${REASONS[evidence.basis]}${doubt} (confidence ${percent(evidence.confidence)}).`;
}

function phraseStability({ stability }: EdgeAttributes): string {
  return stability
    ? ` ${percent(stability.link)} of the subsamples had the link, and ${percent(stability.direction)} of those agreed on its direction.`
    : "";
}

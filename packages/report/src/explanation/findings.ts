import type { NoticeCode } from "@causeflow/core";
import {
  type CausalGraph,
  type EdgeAttributes,
  FORMAT_VERSION,
  type GraphAttributes,
  type NodeAttributes,
} from "@causeflow/core";
import { loopsAmong } from "@causeflow/formats";
import { isLaggedCopy } from "@causeflow/graph";

export type Result = ReturnType<CausalGraph["export"]> & { attributes: GraphAttributes };

export type Pair = [string, string];
export type ConfoundedEvidence = Omit<NonNullable<GraphAttributes["confounded"]>[number], "pair">;

export interface Linked {
  verdict: "linked";
  source: string;
  target: string;
  undirected: boolean;
  acrossTime: boolean;
  /** True on an arrow that closes a loop, and so is among the graph's `feedback`. */
  feedback?: true;
  /** A loop that the arrow is part of, from one variable round to itself. */
  loop?: string[];
  evidence: EdgeAttributes;
}

/** A hidden common cause acts on both. They may have an arrow too. */
export interface Confounded {
  verdict: "confounded";
  between: Pair;
  evidence: ConfoundedEvidence;
}

export type Finding = Linked | Confounded;

/** Another tool's graph may use a result's attribute names for other things. */
const NOTHING_KNOWN: GraphAttributes = {
  formatVersion: FORMAT_VERSION,
  kind: "dag",
  separations: [],
  notices: [],
  complete: true,
  options: {},
  rows: 0,
};

const ACCOUNTED: Partial<Record<NoticeCode, string>> = {
  memory: "the past",
  trend: "trends",
  "daily-pattern": "the calendar",
  "weekly-pattern": "the calendar",
  "monthly-pattern": "the calendar",
  "yearly-pattern": "the calendar",
  volatility: "calm and wild spells",
  "subject-levels": "each subject's level",
  "date-levels": "each date's level",
};

const keyOf = (pair: readonly string[]): string => JSON.stringify(pair.toSorted());

/** A result, indexed so that a report can ask about each of its thousands of edges. */
export class Findings {
  readonly isResult: boolean;
  readonly attributes: GraphAttributes;
  readonly nodes: ReadonlyMap<string, NodeAttributes>;
  private readonly copies = new Map<string, Record<number, string>>();
  private readonly found = new Map<string, Finding[]>();

  constructor({ attributes, nodes, edges }: Result) {
    this.isResult = attributes?.formatVersion === FORMAT_VERSION;
    this.attributes = this.isResult ? attributes : NOTHING_KNOWN;
    this.nodes = new Map(nodes.map(({ key, attributes = {} }) => [key, attributes]));
    for (const [name, node] of this.nodes) {
      if (isLaggedCopy(node)) this.copies.set(node.column, { ...this.copies.get(node.column), [node.lag]: name });
    }
    this.addArrows(edges);
    for (const { pair, ...evidence } of this.attributes.confounded ?? []) {
      this.add(pair, { verdict: "confounded", between: [...pair], evidence });
    }
  }

  /** The pair's edge, its feedback arrow and its hidden cause, as far as it has them. */
  between(pair: Pair): Finding[] {
    return this.found.get(keyOf(pair)) ?? [];
  }

  private add(pair: Pair, finding: Finding): void {
    this.found.set(keyOf(pair), [...this.between(pair), finding]);
  }

  private addArrows(edges: Result["edges"]): void {
    const linkOf = (source: string, target: string, evidence: object | undefined, undirected = false): Linked => ({
      verdict: "linked",
      source,
      target,
      undirected,
      acrossTime: this.timeOf(source).lag !== this.timeOf(target).lag,
      evidence: { ...(evidence as EdgeAttributes) },
    });
    const links = [
      ...edges.map(({ source, target, attributes, undirected }) => linkOf(source, target, attributes, undirected)),
      ...(this.attributes.feedback ?? []).map(
        ({ source, target, ...evidence }): Linked => ({ ...linkOf(source, target, evidence), feedback: true }),
      ),
    ];
    const loops = loopsAmong(links.map((link) => ({ ...link, directed: !link.undirected })));
    for (const link of links) {
      const loop = loops.find((names) =>
        names.some((name, at) => name === link.source && names[at + 1] === link.target),
      );
      this.add([link.source, link.target], loop ? { ...link, loop } : link);
    }
  }

  /** The series that a node is a copy of, and how far back. */
  timeOf(name: string): { column: string; lag: number } {
    const node = this.nodes.get(name) ?? {};
    return isLaggedCopy(node) ? { column: node.column, lag: node.lag } : { column: name, lag: 0 };
  }

  /** A series' lagged copies, the latest first. */
  pastOf(series: string): string[] {
    return Object.values(this.copies.get(series) ?? {});
  }

  /** The node that holds a series `lag` steps back, or else the name itself. */
  copyOf(series: string, lag = 0): string {
    return this.copies.get(series)?.[lag] ?? series;
  }

  /** What every test of the run allowed for. */
  allowedFor(): string[] {
    const { factors, groups, conditions, options, notices } = this.attributes;
    const refused = notices.flatMap(({ code, columns }) => (code === "not-adjusted" ? columns : []));
    return [
      ...new Set([
        ...(Array.isArray(options.adjust) ? options.adjust.filter((name) => !refused.includes(name)) : []),
        ...notices.flatMap(({ code, columns }) => (code === "adjusted" ? columns : (ACCOUNTED[code] ?? []))),
        ...(options.lags ? ["the past"] : []),
        ...(factors?.length ? ["the hidden factors"] : []),
        ...(groups?.length ? ["the hidden groups of rows"] : []),
        ...(conditions?.length ? ["the conditions"] : []),
      ]),
    ];
  }

  /** What a variable was turned into for the analysis, in words. */
  unitsOf(name: string): string | undefined {
    return unitsOf(this.nodes.get(name)?.transform ?? this.nodes.get(this.timeOf(name).column)?.transform);
  }
}

const UNITS = new Map([
  ["returns", "log returns"],
  ["log", "logs"],
  ["cpm", "counts per million"],
  ["log-cpm", "log counts per million"],
  ["amounts", "amounts in place of shares"],
  ["log-counts", "normalized log counts"],
  ["return-differences", "differences of log returns"],
  ["growth-differences", "differences of growth rates"],
]);

export function unitsOf(transform: unknown): string | undefined {
  if (typeof transform !== "string" || transform === "none") return undefined;
  return UNITS.get(transform) ?? transform.replaceAll("-", " ");
}

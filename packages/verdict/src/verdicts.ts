// From the facts about each arrow to its standing in the result.

import { DECIDED_CONFIDENCE, type Doubt, type Notice, type Separation } from "@causeflow/core";
import { CONFOUNDED, doubted, type Edge, pairKey, reachable } from "@causeflow/graph";
import {
  confidenceFrom,
  directionLogOdds,
  linkLogOdds,
  NO_EVIDENCE,
  probabilityOf,
  type TableFacts,
} from "@causeflow/orientation";
import type { Search } from "@causeflow/search";
import { rounded } from "@causeflow/search";
import type { AuditedTable, Facts } from "./facts.js";
import { cancelledParents, hiddenLogOdds } from "./pairs.js";

/** A hidden cause that is likelier than this keeps an arrow from being decided. */
const POSSIBLY_HIDDEN = 0.2;
/** With fewer rows, the signs of a hidden cause are mostly chance. */
const ROWS_TO_MARK = 300;
/** The noise of a link this strong is mostly rounding, and a hidden cause would be one of its ends in all but name. */
const NEAR_COPY = 0.95;
/** Beyond this `misfit`, nothing is decided. */
const NO_FIT = 0.1;
/** From this share of a count's variance, counting noise shapes the fits more than any mechanism does. */
const NOISY_COUNT = 0.1;

const LINK_DOUBTS = { indirect: "indirect", table: "table-misfit", leftover: "hidden-cause" } as const;

export const TABLE_MISFIT: Notice = {
  code: "table-misfit",
  message:
    "Many of the fitted models leave dependence behind, as under feedback, saturation or noisy readings. " +
    "So no arrow is decided from the data alone.",
  columns: [],
  grave: true,
};

export const misfits = (table: TableFacts): boolean => table.misfit > NO_FIT;

/** The arrows to turn round, by `pairKey`: those that a hub outweighs, where that makes no new collider and no cycle. */
export function turnedArrows({ graph, knowledge }: Search, facts: readonly Facts[], table: TableFacts): Set<number> {
  const children = graph?.children.map((own) => new Set(own)) ?? [];
  const parents = graph?.parents.map((own) => own.size) ?? [];
  const turned = new Set<number>();
  for (const arrow of facts.toSorted((a, b) => directionLogOdds(a, table) - directionLogOdds(b, table))) {
    const { source, target } = arrow;
    const now = { ...arrow, effectsOfCause: children[source].size, effectsOfEffect: children[target].size };
    if (arrow.basis === "knowledge" || knowledge.forbids(target, source)) continue;
    if (parents[source] > 0 || directionLogOdds(now, table) >= 0) continue;
    children[source].delete(target);
    if (reachable(children, source).has(target)) children[source].add(target);
    else {
      children[target].add(source);
      parents[source]++;
      parents[target]--;
      turned.add(pairKey(source, target));
    }
  }
  return turned;
}

function withDirection(edge: Edge, logOdds: number, turned: boolean): Edge {
  const own = turned ? -logOdds : logOdds;
  const confidence = rounded(confidenceFrom(own));
  const { doubts = [], basis, ...evidence } = edge.evidence;
  const decided = confidence >= DECIDED_CONFIDENCE;
  const weighed: Edge = {
    ...edge,
    ...(turned && { source: edge.target, target: edge.source }),
    evidence: {
      basis: own <= NO_EVIDENCE ? "tie-break" : turned || basis === "tie-break" ? "refinement" : basis,
      ...evidence,
      confidence,
      decided,
    },
  };
  return decided ? weighed : doubted(weighed, ...(doubts.length > 0 ? doubts : ["direction" as const]));
}

export interface Judging {
  search: Search;
  table: AuditedTable;
  turned: ReadonlySet<number>;
  /** False where a caller's own scorer has set the confidences. */
  weighsDirections: boolean;
}

/** Dependent noises also come of the error in a drawn factor, and of pooling experiments, which have a test of their own. */
function canMark({ rows }: Facts, { hasFactors }: TableFacts, { dataset }: Search): boolean {
  return rows >= ROWS_TO_MARK && !hasFactors && !dataset.design?.condition;
}

/** The edge as the result will have it; it may be turned round, doubted or marked as confounded. */
export function judgeEdge(found: Edge, facts: Facts, { search, table, turned, weighsDirections }: Judging): Edge {
  const known = facts.basis === "knowledge";
  const tested = !facts.given;
  if (known && !tested) return found;
  const edge =
    known || !weighsDirections
      ? found
      : withDirection(found, directionLogOdds(facts, table), turned.has(pairKey(facts.source, facts.target)));
  const { tested: support, ...against } = linkLogOdds(facts, table);
  const link = tested ? probabilityOf(support + against.indirect + against.table + against.leftover) : 1;
  const hidden = facts.isWeighed && facts.strength < NEAR_COPY ? probabilityOf(hiddenLogOdds(facts, table)) : 0;
  const beatsArrow = hidden > (1 - hidden) * edge.evidence.confidence && canMark(facts, table, search);
  if (tested && (beatsArrow || facts.trace)) return { ...edge, marks: CONFOUNDED };

  const doubts: Doubt[] = hidden > POSSIBLY_HIDDEN ? ["hidden-cause"] : [];
  if (link * (edge.evidence.decided ? edge.evidence.confidence : 1) < DECIDED_CONFIDENCE) {
    const [[worst, weight]] = Object.entries(against).sort(([, a], [, b]) => a - b);
    doubts.push(
      weight < -NO_EVIDENCE
        ? LINK_DOUBTS[worst as keyof typeof against]
        : edge.evidence.decided && link > edge.evidence.confidence
          ? "direction"
          : "weak-link",
    );
  }
  if (tested && facts.pValue > search.limits.alpha && table.hasFactors) doubts.push("unsteady");
  if (!known && misfits(table)) doubts.push("table-misfit");
  if (
    !known &&
    [facts.source, facts.target].some((end) => (search.dataset.variables[end].noiseShare ?? 0) > NOISY_COUNT)
  )
    doubts.push("counting-noise");
  if (!edge.evidence.decided && facts.misfits) doubts.push("misfit");
  return doubted(edge, ...doubts);
}

/** The arrows that only cancel a path through a confounded pair, and so are no links at all. */
export function cancellingLinks({ dataset: { variables }, graph }: Search, facts: Facts): Separation[] {
  return cancelledParents(facts).map(({ parent, pValue }) => ({
    pair: [variables[parent].name, variables[facts.target].name],
    given: [...(graph?.parents[facts.target] ?? [])]
      .filter((other) => other !== parent && other !== facts.source)
      .map((other) => variables[other].name),
    pValue: rounded(pValue),
    stage: "refinement",
  }));
}

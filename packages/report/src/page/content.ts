// All that the page's script is told of a graph.
import { type AnyGraph, confoundedEdgesOf, edgesOf, phraseForecast } from "@causeflow/formats";
import { directionOptionsShape } from "@causeflow/orientation";
import { settingsIn } from "@causeflow/stage";
import type { Findings, Pair } from "../explanation/findings.js";
import { accountOf } from "../explanation/link.js";
import { joined, paragraph } from "../explanation/words.js";
import { groupsOf } from "./groups.js";
import type { Group, Payload, ReportEdge } from "./payload.js";

export type Content = Omit<Payload, "columns" | "outOf">;

const NO_REASON = "The graph gives no reason for this edge.";

function whyOf(
  findings: Findings,
  ends: Pair,
  { hiddenCause, feedback }: Pick<ReportEdge, "hiddenCause" | "feedback">,
): string[] {
  const finding = findings
    .between(ends)
    .find((own) =>
      own.verdict === "confounded" ? hiddenCause : !hiddenCause && own.feedback === feedback && own.source === ends[0],
    );
  if (!findings.isResult || !finding) return [NO_REASON];
  const { chance, link, direction, dependence, doubts, effect, steadiness } = accountOf(
    findings,
    finding,
    joined(ends),
    "→",
  );
  return [chance, paragraph(link, steadiness), paragraph(direction, dependence, doubts), effect].filter(Boolean);
}

/** For each variable, the places of the notices that name it. */
function noticesByName(groups: Group[], grave: boolean): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const [place, group] of groups.entries()) {
    if (group.kind !== "notice" || Boolean(group.grave) !== grave) continue;
    for (const name of group.names) places.set(name, [...(places.get(name) ?? []), place]);
  }
  return places;
}

/** `graph` has one node for each series. */
export function contentOf(graph: AnyGraph, findings: Findings): Content {
  const groups = groupsOf(findings, new Set(graph.nodes()));
  const [cautions, notes] = [true, false].map((grave) => noticesByName(groups, grave));
  const edges = [...edgesOf(graph), ...confoundedEdgesOf(graph)].map((edge): ReportEdge => {
    const ends: Pair = [findings.copyOf(edge.source, edge.lag), edge.target];
    const touching = new Set([edge.source, edge.target].flatMap((name) => cautions.get(name) ?? []));
    return { ...edge, ends, why: whyOf(findings, ends, edge), cautions: [...touching] };
  });
  return {
    nodes: graph.mapNodes((name, { forecast }) => ({
      name,
      units: findings.unitsOf(name),
      forecast: phraseForecast(name, forecast),
      cautions: cautions.get(name) ?? [],
      notes: notes.get(name) ?? [],
    })),
    edges,
    groups,
    fitOptions: settingsIn(directionOptionsShape, findings.attributes.options),
  };
}

import { counted, DECIDED_CONFIDENCE, DOUBTS, listed } from "@causeflow/core";
import { alignRows } from "../align.js";
import { byImportance, columnsFor } from "../columns.js";
import { type AnyGraph, type Edge, edgesOf, isIncomplete, signOf } from "../edges.js";
import { conditionsOf, confoundedOf, factorsOf, rowGroupsOf } from "../findings.js";
import { phraseForecast } from "../forecast.js";
import { confoundedEdgesOf } from "../hidden.js";
import { foldLags } from "../lags.js";
import { loopsAmong, withFeedback } from "../loops.js";
import { shownPart } from "../shown.js";
import type { Standing } from "../standing.js";
import { LIKELY, standingOf, sureLinksLine, wrongArrowsLine } from "../standing.js";
import { INCOMPLETE_WARNING, summarize } from "../summary.js";
import { formatShare, formatSigned, visible } from "../text.js";
import { thresholdLine } from "../threshold.js";

/** Longer lists than these would bury the table above them. */
const MAX_NAMED = { unlinked: 20, loadings: 8, lines: 20 };
/** So would all the links that a stopped search had yet to test. */
const MAX_LISTED = { findings: Number.POSITIVE_INFINITY, provisional: 50 };

const DOUBT_WORDS: ReadonlyMap<string, string> = new Map(Object.entries(DOUBTS));

function tableLines(edges: Edge[]): Promise<string[]> {
  const columns = columnsFor(edges);
  const rows = [columns.map(({ title }) => title), ...edges.map((edge) => columns.map(({ text }) => text(edge)))];
  return alignRows(rows, (at) => columns[at].numeric);
}

function firstOf(lines: string[], kind: string): string[] {
  const rest = lines.length - MAX_NAMED.lines;
  return rest > 0 ? [...lines.slice(0, -rest), `The JSON holds ${counted(rest, `more ${kind}`)}.`] : lines;
}

function sizesOf(sizes: [string, number][]): string {
  return listed(
    sizes.map(([column, size]) => `${column} ${formatSigned(size)}`),
    MAX_NAMED.loadings,
    visible,
  );
}

function hiddenLines(graph: AnyGraph): string[] {
  return [
    ...factorsOf(graph).map(({ name, share, loadings }) => {
      const size = share === undefined ? "" : ` (${formatShare(share)} of the variance)`;
      return `${visible(name)}, hidden${size}: ${sizesOf(loadings)}`;
    }),
    ...rowGroupsOf(graph).map(
      ({ name, rows, shifts }) => `${visible(name)}, hidden (${counted(rows, "row")}): ${sizesOf(shifts)}`,
    ),
  ];
}

function forecastLines(graph: AnyGraph): string[] {
  const lines = graph.mapNodes((name, { forecast }) => phraseForecast(visible(name), forecast) ?? []).flat();
  return firstOf(lines, "forecast");
}

function loopLines(edges: Edge[]): string[] {
  const lines = loopsAmong(edges).map((loop) => `Loop: ${loop.map(visible).join(" -> ")}`);
  return firstOf(lines, "loop");
}

/** What the data showed of the conditions, beyond what the user had said. */
function conditionLines(graph: AnyGraph): string[] {
  const lines = conditionsOf(graph).flatMap(({ level, found, unmoved, explained }) => {
    const parts = [
      found.length > 0 && `was found to act on ${listed(found, MAX_NAMED.loadings, visible)}`,
      unmoved.length > 0 && `did not move ${listed(unmoved, MAX_NAMED.loadings, visible)}`,
      explained !== undefined && `moved other variables, and the graph predicts ${formatShare(explained)} of that`,
    ].filter(Boolean);
    return parts.length > 0 ? `Condition ${visible(level)} ${parts.join("; it ")}.` : [];
  });
  return firstOf(lines, "such condition");
}

function unlinkedLine(graph: AnyGraph): string | false {
  const confounded = new Set(confoundedOf(graph).flatMap(({ pair }) => pair));
  const names = graph.filterNodes((node) => graph.degree(node) === 0 && !confounded.has(node));
  const finished = factorsOf(graph).length > 0 ? "Linked to no other variable" : "Linked to nothing";
  const heading = isIncomplete(graph) ? "No link found so far" : finished;
  return names.length > 0 && `${heading}: ${listed(names, MAX_NAMED.unlinked, visible)}`;
}

function keyLines(edges: Edge[]): (string | false)[] {
  const has = (standing: Standing): boolean => edges.some((edge) => standingOf(edge) === standing);
  const doubts = new Set(edges.flatMap((edge) => (edge.provisional || edge.decided ? [] : (edge.doubts ?? []))));
  return [
    edges.some((edge) => edge.probability !== undefined) &&
      "probability: that the arrow is real and points this way. either way: that the two are directly linked.",
    has("likely") && `~> likely: a probability from ${LIKELY} up to the ${DECIDED_CONFIDENCE} of a decided arrow.`,
    has("guess") && `-?> a guess: a probability under ${LIKELY}.`,
    has("undecided") && "-?> undecided: this arrow is a guess.",
    ...[...doubts].map((doubt) => DOUBT_WORDS.has(doubt) && `  ${doubt}: ${DOUBT_WORDS.get(doubt)}.`),
    edges.some((edge) => !edge.directed && !edge.hiddenCause) && "-- linked, with the direction left open.",
    has("confounded") && "<-> a hidden cause acts on both. Neither acts on the other, unless an arrow above says so.",
    edges.some((edge) => edge.provisional) && "provisional: not fully tested, so not a finding.",
    edges.some((edge) => edge.lag) && "lag: rows from the cause to the effect; blank within one row.",
    edges.some((edge) => edge.effect) &&
      `effect: mean change for one unit of the cause${edges.some((edge) => edge.effect && !signOf(edge)) ? "; in brackets where its sign is unclear" : ""}.`,
    edges.some((edge) => edge.linkStability !== undefined) &&
      "link: share of resamples with the link. direction: share of those that point this way.",
  ];
}

/** The edge table for people. */
export async function toTable(result: AnyGraph): Promise<string> {
  const whole = foldLags(withFeedback(result));
  const { graph, omission } = shownPart(whole, MAX_LISTED);
  const edges = [...edgesOf(graph).sort(byImportance), ...confoundedEdgesOf(graph).sort(byImportance)];
  const paragraphs = [
    [isIncomplete(graph) && INCOMPLETE_WARNING],
    [...(await tableLines(edges)), omission],
    [...loopLines(edges), ...forecastLines(whole), ...hiddenLines(whole), ...conditionLines(whole)],
    [
      `${summarize(whole, edgesOf(whole))}.`,
      wrongArrowsLine(edges),
      sureLinksLine(edges),
      thresholdLine(whole),
      unlinkedLine(whole),
      ...keyLines(edges),
    ],
  ];
  const texts = paragraphs.map((lines) => lines.filter(Boolean).join("\n"));
  return `${texts.filter(Boolean).join("\n\n")}\n`;
}

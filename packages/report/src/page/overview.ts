// What was found, in the few sentences that open the page.

import { counted, DOUBTS, type Doubt, type GraphAttributes, grouped } from "@causeflow/core";
import type { Standing } from "@causeflow/formats";
import { byImportance, LIKELY, loopsAmong, standingOf, sureLinksLine, wrongArrowsLine } from "@causeflow/formats";
import { capitalized, joined, paragraph, percent } from "../explanation/words.js";
import { choiceOfEdge } from "./address.js";
import { reachOf } from "./groups.js";
import { linkTo, text, variableLink } from "./markup.js";
import type { Payload, ReportEdge } from "./payload.js";
import { countOf, titleOf } from "./titles.js";

const NAMED_LINKS = 3;
const NAMED_FACTORS = 4;
const NAMED_TARGETS = 3;

type Shown = Pick<Payload, "nodes" | "edges" | "groups">;

const are = (count: number): string => `${grouped(count)} ${count === 1 ? "is" : "are"}`;

function strongest(edges: ReportEdge[]): string {
  const leading = edges.toSorted(byImportance).slice(0, NAMED_LINKS);
  return joined(
    leading.map(
      (edge) =>
        linkTo(choiceOfEdge(edge), titleOf(edge)) +
        (edge.probability === undefined ? "" : ` (${percent(edge.probability)})`),
    ),
  );
}

function commonest<Item>(items: Item[]): [Item, number] | undefined {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, first], [, second]) => second - first)[0];
}

function onTable({ nodes, edges }: Shown, rows: unknown): string {
  const [units, count = 0] = commonest(nodes.flatMap((node) => node.units ?? [])) ?? [];
  const taken = units ? ` (${count < nodes.length ? `${grouped(count)} ` : ""}taken as ${text(units)})` : "";
  const found = edges.length > 0 ? countOf(edges) : "no links";
  const source = typeof rows === "number" ? `, from ${counted(rows, "row")}` : "";
  return `The graph has <b>${found}</b> among ${counted(nodes.length, "variable")}${taken}${source}.`;
}

function onArrows(links: ReportEdge[], rated: boolean): string {
  const having = (...standings: Standing[]): ReportEdge[] =>
    links.filter((edge) => standings.includes(standingOf(edge)));
  const [decided, likely, undecided] = [having("decided"), having("likely"), having("guess", "undecided")];
  const [undirected, provisional] = [having("undirected"), having("provisional")];
  const doubtful = having("guess").length === 0 ? "undecided" : undecided.length > 1 ? "guesses" : "a guess";
  const [doubt] = commonest(undecided.flatMap((edge) => edge.doubts ?? [])) ?? [];
  const reason =
    doubt && Object.hasOwn(DOUBTS, doubt)
      ? `, ${undecided.length > 1 ? "most often " : ""}because ${DOUBTS[doubt as Doubt]}`
      : "";
  const examples = (edges: ReportEdge[]): string =>
    `${edges.length > NAMED_LINKS ? `; the ${edges[0].probability === undefined ? "strongest" : "likeliest"} are` : ":"} ${strongest(edges)}`;
  return paragraph(
    decided.length > 0 &&
      `<b>${are(decided.length)} ${rated ? "decided</b>, which means at least 90% likely to be true" : "directed</b>"}${examples(decided)}.`,
    decided.length === 0 && links.length > 0 && "<b>No arrow is decided.</b>",
    likely.length > 0 && `${are(likely.length)} likely, at ${percent(LIKELY)} or more${examples(likely)}.`,
    undecided.length > 0 &&
      `${are(undecided.length)} ${doubtful}${reason}${decided.length + likely.length < NAMED_LINKS ? examples(undecided) : ""}.`,
    undirected.length > 0 && `${are(undirected.length)} left without a direction.`,
    provisional.length > 0 && `${are(provisional.length)} only provisional.`,
  );
}

function onLoops(links: ReportEdge[]): string | false {
  const loops = loopsAmong(links).map((loop) => loop.map(variableLink).join(" → "));
  return loops.length > 0 && `<b>${counted(loops.length, "feedback loop")}</b>: ${joined(loops, NAMED_LINKS)}.`;
}

function onTime(links: ReportEdge[], lags: unknown): string | false {
  const leads = links.filter(({ lag, source, target }) => lag && source !== target);
  if (leads.length === 0) return Boolean(lags) && "No series was found to lead another.";
  const spread = leads.filter(({ actsOn }) => actsOn === "spread").length;
  return `In ${counted(leads.length, "link")} one series leads another${spread > 0 ? `, in ${grouped(spread)} of them by its spread alone` : ""}.`;
}

function onHiddenCauses(
  { nodes, edges, groups }: Shown,
  { factors = [], groups: rowGroups = [] }: Partial<GraphAttributes>,
): string {
  const described = groups
    .filter(({ kind }) => kind === "factor")
    .slice(0, NAMED_FACTORS)
    .map(
      (group, at) =>
        `${linkTo({ scope: group }, capitalized(group.name))} (${Math.round(100 * factors[at].share)}% of the variance) ${text(reachOf(group, nodes.length))}.`,
    );
  const pairs = edges.filter((edge) => edge.hiddenCause);
  const [one, lone] = [factors.length === 1, pairs.length === 1];
  return paragraph(
    factors.length > 0 &&
      `<a href="#factors"><b>${counted(factors.length, "hidden factor")}</b></a> ${one ? "was" : "were"} found, and the links are what is left beyond ${one ? "it" : "them"}.`,
    ...described,
    rowGroups.length > 0 &&
      `The rows fall into <a href="#groups"><b>${counted(rowGroups.length, "hidden group")}</b></a>, and the links are those within them.`,
    pairs.length > 0 &&
      `${counted(pairs.length, "pair")} ${lone ? "shares" : "share"} a hidden cause${pairs.length > NAMED_LINKS ? ", above all" : ":"} ${strongest(pairs)}.`,
  );
}

function onConditions(links: ReportEdge[], { conditions = [] }: Partial<GraphAttributes>): string {
  if (conditions.length === 0) return "";
  const directed = links.filter(({ basis }) => basis === "intervention").length;
  const found = conditions.flatMap(({ level, found }) =>
    found.map((name) => `${text(level)} acts on ${variableLink(name)}`),
  );
  return paragraph(
    `The rows come from <a href="#conditions">${counted(conditions.length, "condition")}</a>${directed > 0 ? `, which gave the direction of ${counted(directed, "link")}` : ""}.`,
    found.length > 0 && `The data show that ${joined(found, NAMED_TARGETS)}.`,
  );
}

/** Paragraphs of markup. `attributes` is undefined for a graph that is not a result. */
export function overviewOf(shown: Shown, attributes: GraphAttributes | undefined): string[] {
  const links = shown.edges.filter((edge) => !edge.hiddenCause);
  return [
    paragraph(
      onTable(shown, attributes?.rows),
      onArrows(links, attributes !== undefined),
      onTime(links, attributes?.options.lags),
    ),
    paragraph(wrongArrowsLine(links), sureLinksLine(links), onLoops(links)),
    onHiddenCauses(shown, attributes ?? {}),
    onConditions(links, attributes ?? {}),
  ];
}

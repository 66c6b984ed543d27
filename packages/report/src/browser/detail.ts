// What the pane says of an edge, of a variable, and of a group of variables.

import { counted } from "@causeflow/core";
import { columnsFor, formatSigned, standingOf, visible } from "@causeflow/formats";
import { percent } from "../explanation/words.js";
import { addressOf, type Choice, choiceOfEdge, type Scope } from "../page/address.js";
import type { Group, Payload, ReportEdge } from "../page/payload.js";
import { byFinding, titleOf } from "../page/titles.js";
import { type Child, element } from "./dom.js";
import { evidenceFor } from "./evidence.js";
import type { Selection } from "./selection.js";

/** The figures under an edge's account. The heading and the sentences have said the rest. */
const FIGURES = ["probability", "either way", "confidence", "basis", "strength", "p-value", "rows"];
/** The table has every edge; a list in the pane need not. */
const MAX_LISTED = 200;

function link(choice: Choice, text: string): HTMLElement {
  return element("a", { href: addressOf(choice) }, visible(text));
}

function variableLink(name: string): HTMLElement {
  return link({ scope: { kind: "variable", name } }, name);
}

function badgeOf(edge: ReportEdge): HTMLElement {
  const standing = standingOf(edge);
  const chance = edge.probability !== undefined && `${percent(edge.probability)} `;
  return element("span", { className: `badge ${standing}` }, chance, standing, edge.feedback && ", closes a loop");
}

function noticeOf({ title, text }: Group): Child[] {
  return [element("b", { className: "meaning" }, visible(title)), " ", visible(text)];
}

function cautionsOf({ groups }: Payload, places: number[]): HTMLElement[] {
  return places.map((place) => element("p", { className: "warning" }, visible(groups[place].text)));
}

function titledList(heading: string, items: Child[][], className = ""): Child[] {
  if (items.length === 0) return [];
  const rest = items.length > MAX_LISTED ? [[`and ${items.length - MAX_LISTED} more`]] : [];
  const shown = [...items.slice(0, MAX_LISTED), ...rest].map((parts) => element("li", {}, ...parts));
  return [element("h3", {}, heading), element("ul", { className }, ...shown)];
}

export function edgeDetail(payload: Payload, edge: ReportEdge, scope: Scope | undefined): Child[] {
  const figures = columnsFor([edge])
    .filter(({ title }) => FIGURES.includes(title))
    .map((column) =>
      element("div", { title: column.help }, element("dt", {}, column.title), element("dd", {}, column.text(edge))),
    );
  return [
    scope?.kind === "variable" && element("p", { className: "help" }, link({ scope }, `← All links of ${scope.name}`)),
    element("h2", {}, titleOf(edge), " ", badgeOf(edge)),
    ...cautionsOf(payload, edge.cautions),
    element("div", { id: "why" }, ...edge.why.map((text) => element("p", {}, visible(text)))),
    figures.length > 0 && element("dl", {}, ...figures),
    evidenceFor(payload, edge),
  ];
}

function edgeList(heading: string, edges: ReportEdge[], scope: Scope): Child[] {
  const items = edges
    .toSorted(byFinding)
    .map((edge) => [link({ scope, ...choiceOfEdge(edge) }, titleOf(edge)), " ", badgeOf(edge)]);
  return titledList(heading, items);
}

/** A bar for a loading: to the right of its middle if positive, and the whole half at 1. */
function loadingBar(loading: number): Child[] {
  const bar = element("i", { className: loading < 0 ? "negative" : "positive" });
  bar.style.width = `${50 * Math.min(1, Math.abs(loading))}%`;
  return [element("span", { className: "bar" }, bar), element("span", { className: "number" }, loading.toFixed(2))];
}

function variableDetail(payload: Payload, scope: Scope, edges: ReportEdge[]): Child[] {
  const { name } = scope;
  const { units, forecast, cautions = [], notes = [] } = payload.nodes.find((node) => node.name === name) ?? {};
  const roleOf = (edge: ReportEdge): string => {
    if (edge.hiddenCause) return "Shares a hidden cause";
    if (!edge.directed) return "Undirected links";
    if (edge.source === edge.target) return "Its own past";
    return edge.target === name ? "Arrows in" : "Arrows out";
  };
  const roles = ["Arrows in", "Arrows out", "Its own past", "Undirected links", "Shares a hidden cause"];
  const groupsOf = (kind: Scope["kind"]): Group[] =>
    payload.groups.filter((group) => group.kind === kind && group.names.includes(name));
  const factors = groupsOf("factor").map((factor) => [
    link({ scope: factor }, factor.name),
    ...loadingBar(factor.loadings?.[factor.names.indexOf(name)] ?? 0),
  ]);
  return [
    element("h2", {}, visible(name)),
    ...cautionsOf(payload, cautions),
    units && element("p", {}, `Analysed as ${visible(units)}.`),
    forecast && element("p", {}, visible(forecast)),
    edges.length === 0 && element("p", {}, "No link was found."),
    ...roles.flatMap((role) =>
      edgeList(
        role,
        edges.filter((edge) => roleOf(edge) === role),
        scope,
      ),
    ),
    ...titledList("Loadings on hidden factors", factors, "loadings"),
    ...titledList(
      "Conditions that act on it",
      groupsOf("condition").map((group) => [link({ scope: group }, group.name)]),
    ),
    ...titledList(
      "Notices",
      notes.map((place) => noticeOf(payload.groups[place])),
    ),
  ];
}

export function scopeDetail(payload: Payload, scope: Scope, { names, edges: places }: Selection): Child[] {
  const edges = places.map((place) => payload.edges[place]);
  if (scope.kind === "variable") return variableDetail(payload, scope, edges);
  const group = payload.groups.find(({ kind, name }) => kind === scope.kind && name === scope.name);
  const {
    title = `${counted(names.length, "variable")} with “${scope.name.trim()}”`,
    text,
    loadings,
    shifts = [],
  } = group ?? {};
  const isOwn = (edge: ReportEdge): boolean => scope.kind === "condition" && edge.condition === scope.name;
  const heading = scope.kind === "group" ? "Standardized means" : loadings ? "Loadings" : "Variables";
  const members = names.map((name, at) => [variableLink(name), ...(loadings ? loadingBar(loadings[at]) : [])]);
  return [
    element("h2", {}, visible(title)),
    text && element("p", {}, visible(text)),
    ...titledList(heading, members, loadings ? "loadings" : "names"),
    ...titledList(
      "What else it moves, in standard deviations",
      shifts.map(({ variable, measured, predicted }) => [
        variableLink(variable),
        `: measured ${formatSigned(measured)}, predicted ${formatSigned(predicted)}`,
      ]),
    ),
    ...edgeList("Links that it gave the evidence for", edges.filter(isOwn), scope),
    ...edgeList(
      edges.some(isOwn) ? "Other links of its variables" : "Their links",
      edges.filter((edge) => !isOwn(edge)),
      scope,
    ),
  ];
}

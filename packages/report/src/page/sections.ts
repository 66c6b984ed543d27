// The parts of the page that need no script: warnings, factors, conditions and notices.

import { counted, DOUBTS } from "@causeflow/core";
import { isOnlyLinkSure } from "@causeflow/formats";
import { joined } from "../explanation/words.js";
import { each, linkTo, section, text, variableLink } from "./markup.js";
import type { Group, ReportEdge } from "./payload.js";
import { inWords } from "./titles.js";

/** The loadings table has each factor's strongest variables, up to about this many rows in all. */
const LOADING_ROWS = 60;
/** A grave notice names this many variables in the open, and folds away the rest. */
const NAMED_IN_THE_OPEN = 40;

/** The message may list only the first few of its variables, so all are named here. */
function noticeOf(notice: Group): string {
  const { names, grave } = notice;
  const words = `<b class="meaning">${text(notice.title)}</b> ${text(notice.text)}`;
  if (names.length === 0) return words;
  const shown = `${words} ${linkTo({ scope: notice }, "Show in the graph")}`;
  if (!grave || names.every((name) => notice.text.includes(JSON.stringify(name)))) return shown;
  const all = joined(names.map(variableLink));
  return names.length > NAMED_IN_THE_OPEN
    ? `${shown}<details><summary>It touches ${counted(names.length, "variable")}</summary>${all}</details>`
    : `${shown}<div class="help">It touches ${all}.</div>`;
}

/** What to read before anything else: the page's own warnings, and the grave notices. */
export function warningsOf(own: (string | false | undefined)[], groups: Group[]): string {
  const warnings = [
    ...own.map((warning) => warning && text(warning)),
    ...groups.filter(({ grave }) => grave).map(noticeOf),
  ];
  return each("div", warnings, ' class="warning" role="note"');
}

function loadingCell({ names, loadings = [] }: Group, name: string): string {
  const loading = loadings[names.indexOf(name)];
  if (loading === undefined) return "<td></td>";
  const shade = `class="number ${loading < 0 ? "negative" : "positive"}" style="--size:${Math.min(1, Math.abs(loading)).toFixed(2)}"`;
  return `<td ${shade}>${loading.toFixed(2)}</td>`;
}

/** Variables sit with the narrowest factor that moves them, so that each factor's members form a block. */
function loadingsTable(factors: Group[]): string {
  const narrowFirst = factors.toSorted((first, second) => first.names.length - second.names.length);
  const all = new Set(narrowFirst.flatMap(({ names }) => names));
  const most = all.size > LOADING_ROWS ? Math.ceil(LOADING_ROWS / factors.length) : undefined;
  const names = [...new Set(narrowFirst.flatMap(({ names }) => names.slice(0, most)))];
  const head = each(
    "th",
    factors.map((factor) => linkTo({ scope: factor }, factor.name)),
    ' scope="col" class="number"',
  );
  const rows = names.map(
    (name) =>
      `<th scope="row">${variableLink(name).replace("<a", '<a tabindex="-1"')}</th>${factors.map((factor) => loadingCell(factor, name)).join("")}`,
  );
  const rest = names.length < all.size ? " These are each factor's strongest; choose a factor for more." : "";
  return `<div class="scroll"><table id="loadings"><thead><tr><td></td>${head}</tr></thead><tbody>${each("tr", rows)}</tbody></table></div>
<p class="help">A loading is the factor's direct effect on a variable, both in standard deviations. Blank ones are too small to count.${rest}</p>`;
}

function listOf(groups: Group[]): string {
  const items = groups.map((group) => `${linkTo({ scope: group }, group.name)}: ${text(group.text)}`);
  return items.length > 0 ? `<ul class="scroll">${each("li", items)}</ul>` : "";
}

export function sectionsOf(groups: Group[]): string {
  const [factors, rowGroups, conditions, notices] = ["factor", "group", "condition", "notice"].map((kind) =>
    groups.filter((group) => group.kind === kind),
  );
  const others = each("li", notices.filter(({ grave }) => !grave).map(noticeOf));
  return [
    section("factors", "Hidden factors", factors.length > 0 ? listOf(factors) + loadingsTable(factors) : ""),
    section("groups", "Hidden groups of rows", listOf(rowGroups)),
    section("conditions", "Conditions", listOf(conditions)),
    section("notices", "Notices", others && `<ul>${others}</ul>`),
  ].join("\n");
}

/** What the words in the table's notes mean. */
export function notesKey(edges: ReportEdge[]): string {
  const doubts = new Set(edges.flatMap((edge) => (edge.decided ? [] : (edge.doubts ?? []))));
  const meanings = [
    ...(edges.some(isOnlyLinkSure)
      ? [["sure link", "the two are surely linked, though the direction is not sure"]]
      : []),
    ...Object.entries(DOUBTS).filter(([code]) => doubts.has(code)),
  ];
  const items = meanings.map(([code, meaning]) => `<b>${inWords(code)}</b>: ${meaning}.`);
  return items.length > 0 ? `<ul id="notes-key" class="help">${each("li", items)}</ul>` : "";
}

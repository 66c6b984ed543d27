import { counted, grouped } from "@causeflow/core";
import {
  type AnyGraph,
  drawGraph,
  escapeMarkup,
  foldLags,
  INCOMPLETE_WARNING,
  isIncomplete,
  linesKey,
  pictureKey,
  shownPart,
  standingOf,
  thresholdLine,
  withFeedback,
} from "@causeflow/formats";
import type { Data } from "@causeflow/read";
import { Findings, type Result } from "../explanation/findings.js";
import { paragraph } from "../explanation/words.js";
import { LICENCES, SCRIPT, SCRIPT_SHA256, STYLE } from "../generated/assets.js";
import { type Content, contentOf } from "./content.js";
import { each, section, text } from "./markup.js";
import { overviewOf } from "./overview.js";
import type { Payload, ReportEdge } from "./payload.js";
import { type Sample, sampleRows } from "./sample.js";
import { notesKey, sectionsOf, warningsOf } from "./sections.js";
import { settingsOf } from "./settings.js";

interface ReportSettings {
  data?: Data;
  title?: string;
  plotRows: number;
}

/** The page may run its own script and nothing else, and may fetch nothing. */
const SECURITY_POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${SCRIPT_SHA256}' 'wasm-unsafe-eval'`;

function payloadOf(content: Content, sample: Sample | undefined): string {
  const { columns = [], outOf = 0 } = sample ?? {};
  const payload: Payload = { ...content, columns, outOf };
  // With no "<" in it, nothing in a name can end the script element.
  return JSON.stringify(payload).replaceAll("<", "\\u003c");
}

function dataStatement(sample: Sample | undefined): string {
  if (!sample?.columns.length) return "This page holds no data points.";
  const amount = sample.rows < sample.outOf ? `${grouped(sample.rows)} of` : "all";
  return `This page holds sampled data points (${amount} ${counted(sample.outOf, "row")}, shuffled, with no row identifiers). Share it as you would the data.`;
}

function noticeLink({ groups }: Content): string | false {
  const count = groups.filter(({ kind, grave }) => kind === "notice" && !grave).length;
  return (
    count > 0 &&
    `<a href="#notices">${counted(count, "notice")}</a> ${count > 1 ? "say" : "says"} what was changed or set aside.`
  );
}

function keyOf(graph: AnyGraph, edges: ReportEdge[]): string {
  return each("span", [
    ...linesKey(edges).map(({ standing, meaning }) => `<i class="${standing}"></i>${meaning}`),
    edges.some((edge) => standingOf(edge) === "undirected") && "No head: direction left open.",
    edges.some((edge) => edge.cautions.length > 0) && '<i class="cautioned"></i>under a grave notice',
    ...pictureKey(graph),
    edges.some((edge) => edge.strength !== undefined) && "Thicker: stronger.",
  ]);
}

/** One self-contained page. */
export async function toReport(
  whole: AnyGraph,
  { data, title = "Causal graph", plotRows }: ReportSettings,
): Promise<string> {
  const findings = new Findings(whole.export() as Result);
  const { attributes, isResult } = findings;
  const folded = foldLags(withFeedback(whole));
  const { graph, omission } = shownPart(folded);
  const content = contentOf(graph, findings);
  const sample = data && plotRows > 0 ? await sampleRows(findings, content.edges, data, plotRows) : undefined;
  const searched = folded.filterNodes((_name, { setAside }) => !setAside).length;
  const warnings = [
    isIncomplete(whole) && `${INCOMPLETE_WARNING} Provisional edges were not fully tested, and are not findings.`,
    omission,
    sample &&
      isResult &&
      sample.outOf !== attributes.rows &&
      `The plots come from a table of ${counted(sample.outOf, "row")}, not the one that was analysed.`,
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${SECURITY_POLICY}">
<title>${text(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<h1>${text(title)}</h1>
${warningsOf(warnings, content.groups)}
${each("p", overviewOf(omission ? contentOf(folded, findings) : content, isResult ? attributes : undefined))}
<p class="help">${paragraph(thresholdLine(whole), noticeLink(content), dataStatement(sample))}</p>
</header>
<div class="panes">
<main>
<section>
<div class="tools">
<input id="search" role="combobox" aria-controls="matches" aria-expanded="false" placeholder="Find a variable" aria-label="Find a variable" autocomplete="off">
<button id="zoom-out" aria-label="Zoom out">−</button><button id="zoom-in" aria-label="Zoom in">+</button><button id="show-all">Show all</button>
<div id="matches" role="listbox" aria-label="Variables found"></div>
</div>
<div id="graph" tabindex="0" role="application" aria-label="The graph" aria-describedby="controls">${await drawGraph(graph, undefined)}</div>
<p class="key help">${keyOf(graph, content.edges)}</p>
<p id="controls" class="help screen-only">Drag to pan, scroll to zoom, click to choose. Arrow keys move, Space chooses and Escape closes.</p>
</section>
<section><h2 id="edge-count">Links</h2><div class="scroll"><table id="edges" role="grid" aria-labelledby="edge-count"></table></div>${notesKey(content.edges)}</section>
${sectionsOf(content.groups)}
${section("settings", "How this was found", isResult ? settingsOf(attributes.options, attributes.linksGiven === true, searched) : "")}
</main>
<aside id="detail" tabindex="-1" aria-label="Evidence" aria-live="polite"></aside>
</div>
<footer>
<p>Made by causeflow. Its arrows assume no loops or hidden causes beyond those that this page names.</p>
<details><summary>Licences of the libraries in this page</summary><pre>${escapeMarkup(LICENCES)}</pre></details>
</footer>
<script id="payload" type="application/json">${payloadOf(content, sample)}</script>
<script>${SCRIPT}</script>
</body>
</html>
`;
}

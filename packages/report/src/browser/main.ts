// The report's script: it keeps the graph, the search box, the edge table, the pane and the URL on one selection.
import { addressOf, type Choice, choiceAt, choiceOfEdge } from "../page/address.js";
import type { Payload } from "../page/payload.js";
import { byId } from "./dom.js";
import { EdgeTable } from "./edge-table.js";
import { GraphView } from "./graph/view.js";
import { Pane } from "./pane.js";
import { Search } from "./search.js";
import { choiceOf, type Pick, resolve, type Selection } from "./selection.js";

const payload: Payload = JSON.parse(byId("payload").textContent ?? "");
const graph = new GraphView(payload, pick);
const table = new EdgeTable(payload.edges, pick);
const pane = new Pane(payload);
const search = new Search(payload, (scope) => choose({ scope }));
let selection: Selection;

function show(choice: Choice): void {
  selection = resolve(payload, choice);
  for (const view of [graph, table, pane, search]) view.show(selection);
}

function choose(choice: Choice): void {
  const typing = choice.scope?.kind === "search" && !choice.link;
  const retyping = typing && selection.scope?.kind === "search";
  show(choice);
  const url = new URL(location.href);
  url.hash = addressOf(choiceOf(payload, selection));
  if (url.href !== location.href) history[retyping ? "replaceState" : "pushState"](null, "", url);
  if (!typing) graph.approach();
  if (selection.edge !== undefined || (selection.scope && !typing)) pane.reveal();
}

function pick(picked: Pick | undefined): void {
  if (picked && "edge" in picked) choose({ scope: selection.scope, ...choiceOfEdge(payload.edges[picked.edge]) });
  else if (picked && "factor" in picked) choose({ scope: { kind: "factor", name: picked.factor } });
  else choose({ scope: picked && { kind: "variable", name: picked.name } });
}

/** A page opened with no choice in its URL shows the evidence for its leading edge. */
function showAddress(): void {
  const chosen = location.href.includes("#");
  show(chosen ? choiceAt(location.hash) : choiceOfEdge(payload.edges[table.leading]));
  if (chosen) graph.approach();
}

function follow(address: string): void {
  const choice = choiceAt(address);
  if (!choice.link) byId("graph").scrollIntoView({ block: "nearest" });
  choose(choice);
}

document.addEventListener("click", (event) => {
  const address = (event.target as Element).closest('a[href^="#"]')?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (address.includes("=")) follow(address);
  else byId(address.slice(1)).focus();
});
document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
  if (event.key === " " && event.target instanceof HTMLAnchorElement) event.target.click();
  else if (event.key === "Escape") pane.close();
  else return;
  event.preventDefault();
});
pane.onClose = () => choose({ scope: selection.edge === undefined ? undefined : selection.scope });
byId("show-all").addEventListener("click", () => {
  choose({});
  graph.showAll();
});
addEventListener("popstate", showAddress);
showAddress();

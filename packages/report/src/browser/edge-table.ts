import { type Column, columnsFor, standingOf } from "@causeflow/formats";
import { phraseDoubts } from "../explanation/link.js";
import type { ReportEdge } from "../page/payload.js";
import { byFinding, countOf, inWords, symbolOf } from "../page/titles.js";
import { byId, element, fill, isChoosingKey } from "./dom.js";
import { ALONG_A_ROW, DOWN_A_LIST, rove, setTabStop } from "./roving.js";
import type { Pick, Selection } from "./selection.js";

const SHOWN_ROWS = "tr:not([hidden])";
const collator = new Intl.Collator("en", { numeric: true });

/** Edges without a value go last, whichever way the column is sorted. */
function compare(first: string | number | undefined, second: string | number | undefined, sign: number): number {
  if (first === undefined || second === undefined) return Number(first === undefined) - Number(second === undefined);
  return sign * (typeof first === "number" ? first - Number(second) : collator.compare(first, String(second)));
}

/** The pane has every figure. Here some take room only where the edges differ in them, or no notes need it. */
function isTelling({ title, text }: Column, edges: ReportEdge[], all: Column[]): boolean {
  if (["p-value", "rows"].includes(title) && all.some((column) => column.title === "note")) return false;
  return !["rows", "acts on"].includes(title) || new Set(edges.map(text).filter(Boolean)).size > 1;
}

function cellOf(edge: ReportEdge, { title, text, numeric }: Column): HTMLElement {
  if (title !== "note")
    return element("td", { className: numeric ? "number" : "" }, title ? text(edge) : symbolOf(edge));
  const note = text({ ...edge, doubts: edge.doubts?.map(inWords) });
  return element("td", { className: "note", title: phraseDoubts(edge.doubts) }, note);
}

/** To the keyboard, the headings are one stop and the rows another. */
export class EdgeTable {
  /** The edge that comes first until the reader sorts. */
  readonly leading: number;
  private readonly body = element("tbody", {});
  private readonly head = element("tr", {});
  private readonly rows: HTMLTableRowElement[];

  constructor(
    private readonly edges: ReportEdge[],
    onPick: (pick: Pick) => void,
  ) {
    const columns = columnsFor(edges).filter((column, _, all) => isTelling(column, edges, all));
    this.rows = edges.map((edge, index) => rowOf(edge, columns, () => onPick({ edge: index })));
    fill(
      this.head,
      columns.map((column) => this.headingOf(column)),
    );
    fill(byId("edges"), [element("thead", {}, this.head), this.body]);
    rove(this.body, SHOWN_ROWS, DOWN_A_LIST);
    rove(this.head, "button", ALONG_A_ROW);
    setTabStop(this.head, this.head.querySelector("button") ?? undefined);
    [this.leading] = this.arrange(byFinding);
  }

  show({ scope, edges, edge }: Selection): void {
    const kept = new Set(edges);
    for (const [index, row] of this.rows.entries()) {
      if (row.hidden === kept.has(index)) row.hidden = !kept.has(index);
      if ((row.ariaSelected === "true") !== (index === edge)) row.ariaSelected = `${index === edge}`;
    }
    const chosenEdges = edges.map((index) => this.edges[index]);
    const part = this.edges.some(({ hiddenCause }) => hiddenCause) ? `${countOf(chosenEdges)},` : edges.length;
    // Paper has every row, so it leaves this part of the heading out.
    fill(byId("edge-count"), [scope && element("span", {}, `${part} of `), countOf(this.edges)]);
    const chosen = this.rows[edge ?? -1];
    if (!this.body.contains(document.activeElement))
      setTabStop(this.body, chosen ?? this.body.querySelector(SHOWN_ROWS));
    if (chosen) scrollWithinTable(chosen, this.head.offsetHeight);
  }

  private arrange(order: (first: ReportEdge, second: ReportEdge) => number): number[] {
    const indices = [...this.edges.keys()].sort((first, second) => order(this.edges[first], this.edges[second]));
    fill(
      this.body,
      indices.map((index) => this.rows[index]),
    );
    return indices;
  }

  private headingOf(column: Column): HTMLElement {
    const sort = (): void => {
      const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !column.numeric;
      for (const other of this.head.children) other.removeAttribute("aria-sort");
      heading.ariaSort = ascending ? "ascending" : "descending";
      this.arrange((first, second) => compare(column.value(first), column.value(second), ascending ? 1 : -1));
    };
    const button = element(
      "button",
      { title: column.help, ariaLabel: column.title || column.help, tabIndex: -1, onclick: sort },
      column.title,
    );
    const heading = element("th", { scope: "col", className: column.numeric ? "number" : "" }, button);
    return heading;
  }
}

/** Unlike `scrollIntoView`, this leaves the page where it is. */
function scrollWithinTable(row: HTMLElement, headHeight: number): void {
  const scroller = byId("edges").parentElement as HTMLElement;
  const least = row.offsetTop + row.offsetHeight - scroller.clientHeight;
  scroller.scrollTop = Math.min(row.offsetTop - headHeight, Math.max(least, scroller.scrollTop));
}

function rowOf(edge: ReportEdge, columns: Column[], choose: () => void): HTMLTableRowElement {
  const cells = columns.map((column) => cellOf(edge, column));
  const onkeydown = (event: KeyboardEvent): void => {
    if (!isChoosingKey(event)) return;
    event.preventDefault();
    choose();
  };
  const row = element("tr", { tabIndex: -1, className: standingOf(edge), onclick: choose, onkeydown }, ...cells);
  if (edge.cautions.length > 0) {
    row.classList.add("cautioned");
    row.title = "A grave notice touches this link";
  }
  return row;
}

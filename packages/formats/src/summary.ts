import { counted, grouped } from "@causeflow/core";
import type { AnyGraph, Edge } from "./edges.js";
import { confoundedOf, factorsOf, rowGroupsOf } from "./findings.js";
import type { Standing } from "./standing.js";
import { standingOf } from "./standing.js";

export const INCOMPLETE_WARNING = "Incomplete: the search was stopped before it finished.";

const QUALIFIED: Standing[] = ["likely", "guess", "undirected", "undecided", "provisional"];

/** For example "11 variables, 9 edges (2 likely, 1 guess), from 853 rows". */
export function summarize(graph: AnyGraph, edges: Edge[]): string {
  const standings = edges.map(standingOf);
  const doubts = QUALIFIED.flatMap((standing) => {
    const count = standings.filter((own) => own === standing).length;
    return count > 0 ? `${grouped(count)} ${standing === "guess" && count > 1 ? "guesses" : standing}` : [];
  });
  const others: [number, string][] = [
    [edges.filter((edge) => edge.feedback).length, "loop"],
    [confoundedOf(graph).length, "confounded pair"],
    [factorsOf(graph).length, "hidden factor"],
    [rowGroupsOf(graph).length, "hidden group"],
  ];
  const rows: unknown = graph.getAttribute("rows");
  return [
    `${counted(graph.order, "variable")}, ${counted(edges.length, "edge")}`,
    doubts.length > 0 ? ` (${doubts.join(", ")})` : "",
    ...others.map(([count, noun]) => (count > 0 ? `, ${counted(count, noun)}` : "")),
    typeof rows === "number" ? `, from ${counted(rows, "row")}` : "",
  ].join("");
}

// A user's program. scripts/try-package.mjs type-checks and runs it beside an installed copy of the package.
import {
  adjustmentSets,
  type CausalDag,
  collapseLags,
  discover,
  discover$,
  dSeparated,
  orient,
  orientPair,
  simulate,
  toDot,
} from "causeflow";
import { DirectedGraph, UndirectedGraph } from "graphology";
import { Observable } from "rxjs";

function check(holds: boolean, claim: string): void {
  if (!holds) throw new Error(`Not true: ${claim}.`);
}

const { columns } = simulate({ model: "lsnm-sine-tanh", rows: 500 });
const shares: number[] = [];
const graph: CausalDag = await discover(columns, { workers: 2, onProgress: ({ share }) => shares.push(share) });
const confidences: number[] = graph.mapEdges((_edge, { confidence }) => confidence);

check(graph instanceof DirectedGraph, "the graph is of the caller's own graphology");
check(discover$(columns) instanceof Observable, "the stream is of the caller's own rxjs");
check(confidences.length === 1 && toDot(graph).includes("->"), "the pair is linked");
check((await orientPair(columns.x, columns.y)).direction === "forward", "x causes y");
check(shares.at(-1) === 1, "progress ends at 1");

graph.forEachEdge((edge) => {
  graph.setEdgeAttribute(edge, "color", "red");
  graph.mergeEdgeAttributes(edge, { size: 2 });
});

interface Measurements {
  x: Float64Array;
  y: Float64Array;
}
const measured: Measurements = { x: columns.x, y: columns.y };
const own = new UndirectedGraph<{ label: string }, { weight: number; confidence: string }, { title: string }>();
own.setAttribute("title", "mine");
own.addEdgeWithKey("link", own.addNode("x", { label: "X" }), own.addNode("y", { label: "Y" }), {
  weight: 3,
  confidence: "high",
});
const directed = await orient(own, measured);
const kept: [string, number, string] = [
  directed.getNodeAttribute("x", "label"),
  directed.getEdgeAttribute("link", "weight"),
  directed.getAttribute("title"),
];
const confidence: number = directed.getEdgeAttribute("link", "confidence");
check(`${kept}` === "X,3,mine" && confidence >= 0.5 && toDot(directed).includes("->"), "orient keeps the attributes");
((await orient(graph.export(), columns)) satisfies CausalDag).setAttribute("title", "untyped");
// @ts-expect-error: were the caller's types lost, this line would compile.
directed.setEdgeAttribute("link", "weight", "heavy");

// @ts-expect-error: were the options untyped, this line would compile.
discover$(columns, { method: "unknown" });

graph.mergeNodeAttributes("x", { x: 0, y: 1, label: "X", size: 4, color: "blue" });
check(!dSeparated(graph, "x", "y") && adjustmentSets(collapseLags(graph), "x", "y").length === 1, "x and y are linked");
discover$(columns, { from: new Date(), transform: ["log", "x=returns"] });
// @ts-expect-error: a misspelt attribute.
graph.mapEdges((_edge, { confidense }) => confidense);
// @ts-expect-error: a misspelt attribute of the graph.
graph.getAttribute("notises");
// @ts-expect-error: a misspelt notice code.
graph.getAttribute("notices").some(({ code }) => code === "stoped");
// @ts-expect-error: a misspelt transform.
discover$(columns, { transform: "retruns" });
// @ts-expect-error: a misspelt transform of one column.
discover$(columns, { transform: ["x=retruns"] });

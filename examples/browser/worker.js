// Reads a file, searches it and draws the result, away from the page's own thread.
import { discover$, readTable, render, toDot } from "causeflow";

const fail = (error) => postMessage({ type: "error", message: error.message });

async function finish(graph) {
  const decided = graph.filterEdges((_key, attributes) => attributes.decided).length;
  const summary = `${graph.order} variables. Arrows: ${graph.size}, of which decided: ${decided}.`;
  postMessage({ type: "dag", summary, svg: await render(graph, "svg"), dot: toDot(graph) });
}

function tell(event) {
  if (event.type === "dag") finish(event.graph).catch(fail);
  else postMessage(event.graph ? { type: event.type, edges: event.graph.export().edges } : event);
}

addEventListener("message", ({ data: file }) => {
  readTable(file).then((table) => discover$(table).subscribe({ next: tell, error: fail }), fail);
});
postMessage({ type: "ready" });

// Reads a file, searches it and draws the result, away from the page's own thread.
import { discover$, readTable, render, toDot } from "causeflow";

const fail = (error) => postMessage({ type: "error", message: error.message });

async function finish(graph) {
  const arrows = [...graph.mapEdges((_key, attributes) => attributes), ...(graph.getAttribute("feedback") ?? [])];
  const decided = arrows.filter((arrow) => arrow.decided).length;
  const summary = `${graph.order} variables. Arrows: ${arrows.length}, of which decided: ${decided}.`;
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

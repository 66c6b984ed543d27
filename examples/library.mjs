// Finds the graph of simulated data, and holds it against the truth. Run: node examples/library.mjs
import { compareGraphs, discover, explain, render, simulate } from "causeflow";

const { columns, truth } = simulate({ variables: 8, rows: 1000 });
const graph = await discover(columns);

console.log(await render(graph, "table"));

// The result is an ordinary graphology graph, with the evidence in its attributes.
const [cause, effect] = graph.extremities(graph.findEdge((_edge, { decided }) => decided));
console.log(explain(graph, cause, effect).sentence);
console.log(explain(graph, ...graph.getAttribute("separations")[0].pair).sentence);

const { arrows } = compareGraphs(graph, truth);
console.log(
  `\nFound ${arrows.correct} of the ${arrows.actual} true arrows, and ${arrows.guessed - arrows.correct} false ones.`,
);

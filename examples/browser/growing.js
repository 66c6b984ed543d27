// The links so far, while the search runs.
import Graph from "graphology";
import forceAtlas2 from "graphology-layout-forceatlas2";
import Sigma, { DEFAULT_STYLES } from "sigma";
import { extremityArrow } from "sigma/rendering";

const COLORS = { node: "#44546a", edge: "#aab2bd" };

export function createGrowingPicture(container) {
  const graph = new Graph();
  // Columns go by number, since graphology cannot link a node called "constructor".
  const nodes = new Map();
  const sigma = new Sigma(graph, container, {
    primitives: { edges: { extremities: [extremityArrow()] } },
    styles: {
      nodes: [DEFAULT_STYLES.nodes],
      edges: [DEFAULT_STYLES.edges, { head: { attribute: "head" } }],
    },
    settings: { itemSizesReference: "screen", stagePadding: 80, labelDensity: 10 },
  });

  function nodeOf(label) {
    // Each new node goes on a spiral, which the layout then unwinds.
    const turn = nodes.size + 1;
    const place = { x: Math.sqrt(turn) * Math.cos(2.4 * turn), y: Math.sqrt(turn) * Math.sin(2.4 * turn) };
    if (!nodes.has(label)) nodes.set(label, graph.addNode(turn, { label, size: 8, color: COLORS.node, ...place }));
    return nodes.get(label);
  }

  function link({ source, target, undirected }) {
    const ends = [nodeOf(source), nodeOf(target)];
    for (const edge of graph.edges(...ends)) graph.dropEdge(edge);
    graph.addEdge(...ends, { size: 3, color: COLORS.edge, head: undirected ? "none" : "arrow" });
  }

  return {
    link,
    unlink(pair) {
      if (!pair.every((name) => nodes.has(name))) return;
      for (const edge of graph.edges(...pair.map(nodeOf))) graph.dropEdge(edge);
    },
    /** Starts afresh, with only the variables that these edges link. */
    showEdges(edges) {
      graph.clear();
      nodes.clear();
      for (const edge of edges) link(edge);
      forceAtlas2.assign(graph, { iterations: 100, settings: forceAtlas2.inferSettings(graph) });
      sigma.getCamera().setState({ x: 0.5, y: 0.5, ratio: 1, angle: 0 });
    },
  };
}

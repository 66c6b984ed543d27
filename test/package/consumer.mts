// A user's program. scripts/try-package.mjs type-checks and runs it beside an installed copy of the package.
import { type CausalDag, discover, discover$, orientPair, simulate, toDot } from "causeflow";
import { DirectedGraph } from "graphology";
import { Observable } from "rxjs";

function check(holds: boolean, claim: string): void {
  if (!holds) throw new Error(`Not true: ${claim}.`);
}

const { columns } = simulate({ model: "lsnm-sine-tanh", rows: 500 });
const graph: CausalDag = await discover(columns, { workers: 2 });
const confidences: number[] = graph.mapEdges((_edge, { confidence }) => confidence);

check(graph instanceof DirectedGraph, "the graph is of the caller's own graphology");
check(discover$(columns) instanceof Observable, "the stream is of the caller's own rxjs");
check(confidences.length === 1 && toDot(graph).includes("->"), "the pair is linked");
check((await orientPair(columns.x, columns.y)).direction === "forward", "x causes y");

// @ts-expect-error: were the options untyped, this line would compile.
discover$(columns, { method: "unknown" });

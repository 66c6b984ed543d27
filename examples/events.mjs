// Follows a run as it happens. Run: node examples/events.mjs
import { discover$, simulate } from "causeflow";

const { columns } = simulate({ variables: 6, rows: 1000 });

// Unsubscribing would stop the work, threads included.
discover$(columns).subscribe((event) => {
  switch (event.type) {
    case "stage":
      return console.log(`Stage: ${event.stage}`);
    case "edge-removed":
      return console.log(`  ${event.pair.join(" and ")} are independent given {${event.given.join(", ")}}`);
    case "edge-directed":
      return console.log(`  ${event.source} -> ${event.target} (${event.basis})`);
    case "cpdag":
      return console.log(`PC directed ${event.graph.directedSize} of ${event.graph.size} edges.`);
    case "dag":
      return console.log(`The DAG has ${event.graph.size} edges.`);
  }
});

import type { GivenGraph } from "@causeflow/graph";
import type { Data } from "@causeflow/read";
import type { Control } from "./control.js";
import type { Host } from "./host.js";
import type { Settings } from "./options.js";
import type { Stage, State } from "./stage.js";

/** Runs stages on a host, for the functions that ask something else of a table than its graph. */
export interface Engine {
  readonly host: Host;
  /** The stages that account for what links columns without an arrow, and all those of `discover`. */
  readonly accounting: readonly Stage[];
  readonly discovery: readonly Stage[];
  /** A table, prepared and checked as `discover` would. With a `given` graph, as `orient` would. */
  study(data: Data, settings: Settings, given?: GivenGraph): Promise<State>;
  /** Takes a state through the stages, on threads or a cluster as its settings say. */
  run<Own extends State>(stages: readonly Stage<Own>[], start: Own, control: Control): Promise<Own>;
}

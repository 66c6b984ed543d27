import type { GraphInput } from "@causeflow/graph";
import type { Data } from "@causeflow/read";
import type { Engine } from "@causeflow/stage";
import { checkOn } from "./check/check.js";
import type { GraphCheck } from "./check/result.js";
import { contrastOn } from "./contrast/contrast.js";
import type { Contrast } from "./contrast/result.js";
import type { CheckOptions, ContrastOptions } from "./options.js";

export interface Questions {
  /** What differs between conditions or periods: each variable's shift, the sources of the change, and the links' slopes. */
  contrast(data: Data, options: ContrastOptions): Promise<Contrast>;
  /** Whether a graph fits the data: the links that it lacks, those that it does not need, and arrows the wrong way. */
  checkGraph(graph: GraphInput, data: Data, options?: CheckOptions): Promise<GraphCheck>;
}

export function questionsOn(engine: Engine): Questions {
  return {
    contrast: (data, options) => contrastOn(engine, data, options),
    checkGraph: (graph, data, options) => checkOn(engine, graph, data, options),
  };
}

import type { Data } from "@causeflow/read";
import type { Engine } from "@causeflow/stage";
import { contrastOn } from "./contrast/contrast.js";
import type { Contrast } from "./contrast/result.js";
import type { ContrastOptions } from "./options.js";

export interface Questions {
  /** What differs between conditions or periods: each variable's shift, the sources of the change, and the links' slopes. */
  contrast(data: Data, options: ContrastOptions): Promise<Contrast>;
}

export function questionsOn(engine: Engine): Questions {
  return {
    contrast: (data, options) => contrastOn(engine, data, options),
  };
}

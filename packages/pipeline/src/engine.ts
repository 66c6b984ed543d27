import type { Engine, Host } from "@causeflow/stage";
import { runStages } from "./run.js";
import { ACCOUNTING, STAGES } from "./stages.js";
import { prepareStudy } from "./study.js";

export function engineOn(host: Host): Engine {
  return {
    host,
    accounting: ACCOUNTING,
    discovery: STAGES,
    study: (data, settings, given) => prepareStudy(data, settings, host, given),
    run: (stages, start, control) => runStages(stages, start, host, control) as Promise<typeof start>,
  };
}

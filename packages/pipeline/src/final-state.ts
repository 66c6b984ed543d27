import { parseOptions } from "@causeflow/core";
import type { Data } from "@causeflow/read";
import type { Host } from "@causeflow/stage";
import { type DiscoverOptions, discoverOptions } from "@causeflow/stage";
import type { AuditedState } from "@causeflow/verdict";
import { runStages } from "./run.js";
import { STAGES } from "./stages.js";
import { prepareStudy } from "./study.js";

/** A run's last state, with all the evidence that its result was made from. The calibration is fitted to that. */
export async function finalState(data: Data, options: DiscoverOptions, host: Host): Promise<AuditedState> {
  const study = await prepareStudy(data, parseOptions(discoverOptions, options), host);
  return runStages(STAGES, study, host, { emit: () => {}, halt: new AbortController().signal });
}

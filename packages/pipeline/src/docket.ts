import { parseOptions } from "@causeflow/core";
import type { GivenGraph } from "@causeflow/graph";
import type { Data } from "@causeflow/read";
import type { DiscoverOptions, Host } from "@causeflow/stage";
import { discoverOptions } from "@causeflow/stage";
import type { Docket } from "@causeflow/verdict";
import { docketOf, giveVerdict } from "@causeflow/verdict";
import { runStages } from "./run.js";
import { STAGES } from "./stages.js";
import { prepareStudy } from "./study.js";

/** What a run would ask the verdict about. The verdict is fitted to that. */
export async function docketIn(data: Data, options: DiscoverOptions, host: Host, given?: GivenGraph): Promise<Docket> {
  const study = await prepareStudy(data, parseOptions(discoverOptions, options), host, given);
  const stages = STAGES.slice(0, STAGES.indexOf(giveVerdict));
  return docketOf(await runStages(stages, study, host, { emit: () => {}, halt: new AbortController().signal }));
}

import { parseOptions } from "@causeflow/core";
import type { RankedEdge } from "@causeflow/graph";
import type { Data } from "@causeflow/read";
import type { Host } from "@causeflow/stage";
import { discoverOptions, haltsOf, type RankOptions, rankOptions } from "@causeflow/stage";
import { runStages } from "./run.js";
import { RANKING_STAGES } from "./stages.js";
import { prepareStudy } from "./study.js";

export async function rankOn(host: Host, data: Data, options?: RankOptions): Promise<RankedEdge[]> {
  const { limit, onEvent: emit = () => {}, ...rest } = parseOptions(rankOptions, options);
  const settings = parseOptions(discoverOptions, rest);
  const halting = new AbortController();
  const halts = haltsOf(settings).subscribe((reason) => halting.abort(reason));
  try {
    const study = {
      ...(await prepareStudy(data, settings, host)),
      undone: "This is the ranking so far, which may lack some effects or all.",
    };
    const { ranking = [], notices } = await runStages(RANKING_STAGES, study, host, { emit, halt: halting.signal });
    for (const notice of notices.filter((each) => !study.notices.includes(each))) emit({ type: "notice", notice });
    return ranking.slice(0, limit).map((edge) => ({ ...edge, score: Number(edge.score.toPrecision(5)) }));
  } finally {
    halts.unsubscribe();
  }
}

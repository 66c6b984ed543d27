import { parseOptions } from "@causeflow/core";
import type { RankedEdge } from "@causeflow/graph";
import type { Data } from "@causeflow/read";
import type { Host } from "@causeflow/stage";
import { discoverOptions, type RankOptions, rankOptions } from "@causeflow/stage";
import { runStages } from "./run.js";
import { RANKING_STAGES } from "./stages.js";
import { prepareStudy } from "./study.js";

export async function rankOn(host: Host, data: Data, options?: RankOptions): Promise<RankedEdge[]> {
  const { limit, onEvent: emit = () => {}, ...rest } = parseOptions(rankOptions, options);
  const settings = parseOptions(discoverOptions, rest);
  const study = await prepareStudy(data, settings, host);
  const halt = settings.signal ?? new AbortController().signal;
  const { ranking = [], notices } = await runStages(RANKING_STAGES, study, host, { emit, halt });
  for (const notice of notices.filter((each) => !study.notices.includes(each))) emit({ type: "notice", notice });
  return ranking.slice(0, limit).map((edge) => ({ ...edge, score: Number(edge.score.toPrecision(5)) }));
}

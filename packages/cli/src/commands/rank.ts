import { rankEdges } from "@causeflow/causeflow";
import { renderRanking } from "@causeflow/formats";
import type { DiscoveryEvent } from "@causeflow/stage";
import { rankOptionsShape } from "@causeflow/stage";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles } from "../input.js";
import { interruption } from "../interrupt.js";
import { openInTime } from "../open-in-time.js";
import { rankOutputShape } from "../options.js";
import { createProgress } from "../progress.js";

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const { output, format } = pick(rankOutputShape, flags);
  const files = destinationsOf(output, ["csv", "tsv"], inputFiles(args, flags));
  const opened = await openInTime(args, flags);
  if (!opened) return EXIT.stoppedAtLimit;
  const progress = await createProgress(log, process.stderr.isTTY && !flags.quiet);
  const stop = interruption();
  let isWhole = true;
  const onEvent = (event: DiscoveryEvent): void => {
    if (event.type === "notice" && event.notice.code === "stopped") isWhole = false;
    progress.show(event);
  };
  const options = { ...pick(rankOptionsShape, opened.options), timeLimit: opened.timeLeft, stop, onEvent };
  const ranking = await rankEdges(opened.table, options).finally(progress.close);
  await deliver((kind) => renderRanking(ranking, kind), {
    files,
    shown: format ?? (files.length === 0 ? "tsv" : undefined),
    log,
  });
  if (isWhole) return EXIT.done;
  return stop.aborted ? EXIT.interrupted : EXIT.stoppedAtLimit;
}

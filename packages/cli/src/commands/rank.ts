import { rankEdges } from "@causeflow/causeflow";
import { renderRanking } from "@causeflow/formats";
import { rankOptionsShape } from "@causeflow/stage";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, openTable } from "../input.js";
import { rankOutputShape } from "../options.js";
import { createProgress } from "../progress.js";

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const { output, format } = pick(rankOutputShape, flags);
  const files = destinationsOf(output, ["csv", "tsv"], inputFiles(args, flags));
  const { table, options } = await openTable(args, flags);
  const progress = await createProgress(log, process.stderr.isTTY && !flags.quiet);
  const ranking = await rankEdges(table, { ...pick(rankOptionsShape, options), onEvent: progress.show }).finally(
    progress.close,
  );
  await deliver((kind) => renderRanking(ranking, kind), {
    files,
    shown: format ?? (files.length === 0 ? "tsv" : undefined),
    log,
  });
  return EXIT.done;
}

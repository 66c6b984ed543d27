import type { AnyGraph } from "@causeflow/formats";
import { discoverOptionsShape } from "@causeflow/stage";
import { type Flags, pick } from "./flags.js";
import { type OpenedTable, openTable } from "./input.js";

/** The longest delay that a timer takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** The table, and the seconds of --time-limit that reading has left. Undefined, with a message, if it left none. */
export async function openInTime(
  paths: string[],
  flags: Flags,
  given?: AnyGraph,
): Promise<(OpenedTable & { timeLeft?: number }) | undefined> {
  const { timeLimit } = pick(discoverOptionsShape, flags);
  const deadline = performance.now() + 1000 * (timeLimit ?? Number.POSITIVE_INFINITY);
  const expiry = timeLimit ? AbortSignal.timeout(Math.min(Math.ceil(1000 * timeLimit), MAX_DELAY_MS)) : undefined;
  // There is nothing to save yet, so Ctrl-C is left to end the process at once.
  const opened = await openTable(paths, flags, given, expiry).catch((error: unknown) => {
    if (!expiry?.aborted || error !== expiry.reason) throw error;
  });
  if (opened) return { ...opened, timeLeft: timeLimit && Math.max(1, deadline - performance.now()) / 1000 };
  process.stderr.write("The run reached its time limit while reading the data, so there is no graph or ranking.\n");
  return undefined;
}

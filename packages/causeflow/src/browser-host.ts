// host.ts, for a page or a web worker.
import { InputError } from "@causeflow/core";
import { inCallingThread } from "@causeflow/pipeline";
import type { Host } from "@causeflow/stage";

/** About what a browser lets one page or worker hold. */
const PAGE_BYTES = 4e9;

function needsNode(what: string): Promise<never> {
  return Promise.reject(new InputError(`${what} needs Node, and cannot be used in a browser.`));
}

/** Threads that share memory need a page served with special headers, so a run stays in the thread that calls it. */
export const HOST: Host = {
  machine: () => ({ cores: 1, bytes: PAGE_BYTES }),
  readText: (path) => needsNode(`An option that names a file (${path})`),
  async openExecutor({ settings }) {
    if (settings.checkpoint !== undefined) return needsNode("A checkpoint");
    return settings.redis === undefined ? inCallingThread() : needsNode("A cluster");
  },
};

export function startWorker(): Promise<never> {
  return needsNode("A cluster");
}

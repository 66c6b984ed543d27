import { EXIT } from "./exit-codes.js";

/** npx passes on a Ctrl-C that the terminal has sent us too, so a repeat this soon is the same key press. */
const ECHO_MS = 1000;

/** Aborted by Ctrl-C or by a job scheduler's SIGTERM. A second Ctrl-C ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  const hear = (): void => {
    first ??= performance.now();
    if (performance.now() - first > ECHO_MS) process.exit(EXIT.interrupted);
    controller.abort();
  };
  process.on("SIGINT", hear).on("SIGTERM", hear);
  return controller.signal;
}

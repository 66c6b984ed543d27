import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs this command again in a Node with further flags, and resolves to its exit code. */
export async function relaunch(flags: string[]): Promise<number> {
  const args = process.argv.slice(1);
  // A shell's <(...) is an open file of this process.
  const pipes = args.flatMap((arg) => /\/fd\/(\d+)$/.exec(arg)?.[1] ?? []).map(Number);
  const stdio = Array.from({ length: Math.max(2, ...pipes) + 1 }, (_, fd) =>
    fd <= 2 || pipes.includes(fd) ? fd : "ignore",
  );
  const child = spawn(process.execPath, [...process.execArgv, ...flags, ...args], { stdio });
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

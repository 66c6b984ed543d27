import { InputError } from "@causeflow/core";
import { trainFlow } from "@causeflow/numerics";
import type { Trainer } from "./fit.js";
import type { FlowSettings } from "./options.js";
import { type TensorFlow, tensorFlowTrainer } from "./tensorflow.js";

const NATIVE_TENSORFLOW = "@tensorflow/tfjs-node";

/** tfjs-node 4.22 calls these two of `node:util` in every operation, and Node 23 removed the first. */
function restoreUtilities(): void {
  const util = process.getBuiltinModule("node:util") as unknown as Record<string, unknown>;
  util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  util.isArray ??= Array.isArray;
}

export async function loadTensorFlow(): Promise<TensorFlow> {
  try {
    restoreUtilities();
    return await import(NATIVE_TENSORFLOW);
  } catch (cause) {
    throw new InputError(
      `--backend tensorflow could not load ${NATIVE_TENSORFLOW}. Install it with "npm install ${NATIVE_TENSORFLOW}", ` +
        `or use --backend wasm. The loader said: ${String(cause).split("\n")[0]}`,
      { cause },
    );
  }
}

/** A trainer that awaits `pause`, which rejects to stop it: the kernel between fits, and TensorFlow, which is slow, between steps. */
export async function createTrainer(
  backend: FlowSettings["backend"],
  pause = async (): Promise<void> => {},
): Promise<Trainer> {
  if (backend === "tensorflow") return tensorFlowTrainer(await loadTensorFlow(), pause);
  return async (...job) => {
    await pause();
    return trainFlow(...job);
  };
}

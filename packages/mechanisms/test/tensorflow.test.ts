import { InputError } from "@causeflow/core";
import { orientPair } from "@causeflow/pipeline";
import * as tf from "@tensorflow/tfjs";
import { expect, it, vi } from "vitest";
import { describeAgreement } from "./tensorflow-agreement.js";

vi.mock("@tensorflow/tfjs-node", () => {
  throw new Error("not installed");
});

// Production mode only silences the advice to install the native package.
tf.enableProdMode();
describeAgreement(tf);

it("says what to install when native TensorFlow is missing", async () => {
  const error = await orientPair([1, 2, 3, 4], [1, 4, 2, 8], { backend: "tensorflow" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain("npm install @tensorflow/tfjs-node");
});

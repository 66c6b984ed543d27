import { expect, it, onTestFinished, vi } from "vitest";
import { loadTensorFlow } from "../src/flow/backend.js";

const util = process.getBuiltinModule("node:util");

vi.mock("@tensorflow/tfjs-node", () => ({}));

it("gives tfjs-node the functions that later releases of Node lack", async () => {
  const { isNullOrUndefined, isArray } = util;
  onTestFinished(() => void Object.assign(util, { isNullOrUndefined, isArray }));
  Object.assign(util, { isNullOrUndefined: undefined, isArray: undefined });
  await loadTensorFlow();
  expect([null, undefined, 0].map(util.isNullOrUndefined)).toEqual([true, true, false]);
  expect(util.isArray([])).toBe(true);
});

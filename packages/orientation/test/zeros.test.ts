// A spike's density is unbounded, so it could outweigh all else in the entropies that the networks compare.
import { createRandom } from "@causeflow/numerics";
import { orientPair } from "@causeflow/pipeline";
import { describe, expect, it } from "vitest";
import { compareDirections } from "../src/network/compare.js";
import { directionOptions } from "../src/options.js";

const random = createRandom(1);
const cause = Float64Array.from({ length: 800 }, () => random.between(-2, 2));
const cutOff = (shape) => cause.map((value) => Math.max(0, shape(value) + 0.5 * random.gaussian() - 1));
const [bent, straight] = [cutOff((value) => value * value), cutOff((value) => value)];

/** In nats a row. The scores show what the cap on a tied pair's confidence would hide. */
async function leadOf(effect) {
  const { scores } = await compareDirections({ x: cause, y: effect }, directionOptions.parse({}));
  return scores.backward - scores.forward;
}

describe("a spike of zeros in the effect", () => {
  it("leaves a clear pair to the right side", async () => {
    expect(await leadOf(bent)).toBeGreaterThan(0.2);
  });

  it("gives the wrong side no large lead in a linear pair", async () => {
    expect(await leadOf(straight)).toBeGreaterThan(-0.4);
  });

  it("leans the right way there, but is not certain", async () => {
    const { direction, probability } = await orientPair(cause, straight);
    expect(direction).toBe("forward");
    expect(probability).toBeLessThan(0.97);
  });
});

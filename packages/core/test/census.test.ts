import fc from "fast-check";
import { expect, test } from "vitest";
import { censusOf } from "../src/census.js";

test("a census agrees with counting each value afresh", () => {
  const cell = fc.constantFrom(0, -0, 1, 255, 256, -1, 0.5, 2 ** 32, Number.POSITIVE_INFINITY, Number.NaN);
  fc.assert(
    fc.property(fc.array(cell), (values) => {
      const levels = [...new Set(values)].filter((value) => !Number.isNaN(value));
      expect(censusOf(values)).toEqual({
        levels,
        counts: levels.map((level) => values.filter((value) => value === level).length),
        codes: Int32Array.from(values, (value) => levels.indexOf(value)),
      });
    }),
    { seed: 1 },
  );
});

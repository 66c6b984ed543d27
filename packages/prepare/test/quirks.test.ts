import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { day, inSourceOrder, namesIn, noise, noticed, times } from "../../read/test/helpers.js";
import { prepare } from "../src/prepare.js";

const [x, y, z] = times(3, (seed) => noise(400, seed));
const round = (value, places) => Number(value.toFixed(places));
const named = (columns) => Object.fromEntries(columns.map((values, at) => [`v${at}`, values]));

describe("repeated rows", () => {
  const pasted = (columns, extra) => named(columns.map((values) => [...values, ...extra(values)]));

  it("count once, whether the whole table or a part was pasted, and whatever numbers the rows", () => {
    const columns = [x, y, z].map((values) => values.slice(0, 100).map((value) => round(value, 2)));
    const { variables } = prepare(named(columns)).dataset;
    const thrice = pasted(columns, (values) => [...values, ...values]);
    expect(prepare({ ...thrice, id: times(300, (row) => row) }).dataset.variables).toEqual(variables);
    expect(prepare(pasted(columns, (values) => values.slice(0, 30))).dataset.variables).toEqual(variables);
    expect(prepare(thrice, { keepRepeats: true }).dataset.rows).toBe(300);
  });

  it("count once in a pasted table of few values, which keeps its own repeats", () => {
    const columns = times(4, (seed) => noise(300, seed).map((value) => Math.sign(Math.round(value)) + 1));
    expect(prepare(pasted(columns, (values) => values)).dataset.rows).toBe(300);
  });

  it("stay where few values or rounding explain them, however the columns depend on each other", () => {
    const shapes = [
      fc.nat(),
      fc.integer({ min: 2, max: 12 }),
      fc.constantFrom(2, 3, 5, 15, 60),
      fc.constantFrom(0, 0.7, 0.95),
    ] as const;
    const property = fc.property(...shapes, (seed, count, levels, loyalty) => {
      const random = createRandom(seed);
      const columns = [times(500, () => random.below(levels))];
      while (columns.length < count) {
        columns.push(
          columns[random.below(columns.length)].map((value) =>
            random.unit() < loyalty ? value : random.below(levels),
          ),
        );
      }
      expect(prepare(named(columns)).dataset.rows).toBe(500);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("stay where they are all zeros", () => {
    expect(
      prepare(named([x, y, z].map((values) => values.map((value, row) => (row % 3 ? value : 0))))).dataset.rows,
    ).toBe(400);
  });
});

describe("ratios and products", () => {
  const height = x.map((value) => round(1.7 + 0.09 * value, 2));
  // Weight varies most here, so only the rounding shows which column was worked out.
  const weight = y.map((value, row) => round(24 * height[row] ** 2 * Math.exp(0.15 * value), 1));

  it.each([0, 1, 12])("a BMI to %i places is set aside", (places) => {
    const q = weight.map((value, row) => round(value / height[row] ** 2, places));
    expect(noticed(prepare({ height, weight, q, z }), "exact-product")).toEqual(["q", "height", "weight"]);
  });

  it("so are a product with zeros, a ratio of either sign, and a difference", () => {
    const units = z.map((value) => Math.max(0, Math.round(6 + 3 * value)));
    const data = { weight, units, sold: units.map((count, row) => count * weight[row]) };
    expect(noticed(prepare(data), "exact-product")[0]).toBe("sold");
    expect(
      noticed(prepare({ weight, z, q: z.map((value, row) => value / weight[row]) }), "exact-product"),
    ).toHaveLength(3);
    expect(noticed(prepare({ x, y, gap: x.map((value, row) => value - y[row]) }), "exact-total")[0]).toBe("gap");
  });

  it("but not a product with noise of its own", () => {
    const q = weight.map((value, row) => round((value / height[row] ** 2) * (1 + 0.01 * z[row]), 2));
    expect(namesIn(prepare({ height, weight, q }))).toHaveLength(3);
  });
});

describe("codes for missing values", () => {
  const score = x.map((value) => round(50 + 10 * value, 1));
  const missingIn = (values, options?) =>
    inSourceOrder(prepare({ values, y }, options), "values").filter(Number.isNaN).length;

  it.each([[[999]], [[9999]], [[-9]], [[999.9]], [[998, 999]], [[-9, -8, 999]]])("%j", (codes) => {
    const coded = score.map((value, row) => (row % 20 ? value : codes[(row / 20) % codes.length]));
    expect([missingIn(coded), missingIn(coded, { keepCodes: ["values"] })]).toEqual([20, 0]);
  });

  it("leave alone such numbers among their like", () => {
    expect(missingIn(times(400, (row) => 600 + ((row * 7) % 400)).with(0, 999))).toBe(0);
    expect(missingIn(x.map((value) => Math.max(-9, Math.round(4 * value))))).toBe(0);
    expect(missingIn(x.map((value) => Math.min(99, Math.round(80 + 10 * value))))).toBe(0);
    expect(missingIn(times(400, (row) => [1, 2, 3, 9][row % 4]))).toBe(0);
  });
});

it("takes true and false for 1 and 0", () => {
  const group = x.map((value) => Math.sign(Math.round(value)) + 1);
  const dummies = (yes, no) => ({ y, ...named(times(3, (level) => group.map((own) => (own === level ? yes : no)))) });
  expect(prepare(dummies("True", "False")).dataset).toEqual(prepare(dummies(1, 0)).dataset);
  expect(namesIn(prepare(dummies(true, false)))).toHaveLength(3);
});

describe("record numbers", () => {
  const age = x.map((value) => Math.round(50 + 12 * value));
  const long = x.map((value, row) => 7_500_000 + Math.round(200_000 * (value + y[row])));

  it("are no nodes, by their name or their form, though a few come twice", () => {
    const short = long.map((value) => Math.floor(value / 100));
    for (const column of [
      { MRN: long.with(0, long[1]) },
      { k: long.map((own) => 7_500_000 + 1237 * long.filter((other) => other < own).length) },
      { "Patient No.": short },
      { recordNumber: short },
    ]) {
      expect(prepare({ age, z, ...column }).nodes).toEqual(["age", "z"]);
    }
  });

  it("are not confused with large measurements", () => {
    const spread = y.map((value) => Math.round(1e6 * Math.exp(value)));
    expect(prepare({ age, z, m: long, k: spread }).nodes).toHaveLength(4);
    expect(prepare({ date: times(400, day), z, age, k: long }).nodes).toHaveLength(3);
  });

  it("never stand for the column in whose order they were given out", () => {
    const k = x.map((value) => Math.round(1e4 * Math.exp(value / 2)));
    expect(noticed(prepare({ k, years: x.map((value) => round(50 + 12 * value, 1)), z }), "copy")).toEqual([
      "years",
      "k",
    ]);
  });
});

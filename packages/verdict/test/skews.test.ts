import { FeatureStore } from "@causeflow/independence";
import { ModelColumns } from "@causeflow/mechanisms";
import { createRandom, mean, standardize } from "@causeflow/numerics";
import fc from "fast-check";
import { expect, it } from "vitest";
import { compareSkews } from "../src/measure/skews.js";

const meanProduct = (a, b) => mean(a.map((value, row) => value * b[row]));

/** The same measures, row by row. */
function twin(x, y) {
  const slope = meanProduct(x, y);
  const [skew, other] = [x, y].map((column) => mean(column.map((value) => value ** 3)));
  const lean = Math.tanh(5 * (skew + Math.sign(slope) * other));
  const along = (bend) => {
    const bent = x.map(bend);
    const [centre, line] = [mean(bent), meanProduct(bent, x)];
    const beyond = bent.map((value, row) => value - centre - line * x[row]);
    const moment = meanProduct(
      beyond,
      y.map((value, row) => value - slope * x[row]),
    );
    return Math.asinh((20 * Math.sign(slope) * moment) / Math.sqrt(meanProduct(beyond, beyond)));
  };
  const [a, b] = [x, y].map((column) => column.filter((_, row) => lean * x[row] > 0));
  const inTail = meanProduct(a, b) / Math.sqrt(meanProduct(a, a) * meanProduct(b, b));
  return {
    skew: Math.asinh(2 * lean * skew),
    coskew: lean * along(Math.abs),
    cotails: along((value) => value / Math.hypot(1, value)),
    inLongTail: Math.asinh(20 * Math.sign(slope) * (inTail - slope)),
  };
}

it("the measures of skew equal their plain twins, both ways round", () => {
  const property = fc.property(
    fc.nat(),
    fc.integer({ min: 40, max: 400 }),
    fc.constantFrom(-1, 1),
    (seed, rows, sign) => {
      const random = createRandom(seed);
      const x = Float64Array.from({ length: rows }, () => sign * Math.log(random.unit()));
      const y = x.map((value) => random.gaussian() - 0.8 * value);
      const variables = [x, y].map((values, at) => ({ name: `v${at}`, kind: "continuous", values }));
      const models = new ModelColumns(new FeatureStore({ rows, variables }));
      const seen = [0, 1].map((end) => standardize(models.responseOf(end, "own").values));
      const { forward, backward } = compareSkews(models, [0, 1]);
      for (const [found, expected] of [
        [forward, twin(...seen)],
        [backward, twin(...seen.toReversed())],
      ])
        for (const [name, value] of Object.entries(expected)) expect(found[name], name).toBeCloseTo(value, 3);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 20 });
});

import { createRandom } from "@causeflow/numerics";
import { correlation } from "@causeflow/read";
import { describe, expect, it } from "vitest";
import { drawDepth } from "../src/depth-draw.js";
import { prepare } from "../src/index.js";

const ROWS = 2000;
const random = createRandom(1);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const column = (make) => Float64Array.from(times(ROWS, make));
const named = (columns) => Object.fromEntries(columns.map((values, at) => [`c${at}`, values]));
const codesOf = ({ notices }) => notices.map(({ code }) => code);
const total = (columns) => column((row) => columns.reduce((sum, values) => sum + values[row], 0));
const strongestPair = (columns) =>
  Math.max(...columns.flatMap((a, at) => columns.slice(0, at).map((b) => Math.abs(correlation(a, b)))));
const reversed = (table) =>
  Object.fromEntries(
    Object.entries(table)
      .reverse()
      .map(([name, values]) => [name, values.toReversed()]),
  );

function poisson(rate) {
  let count = 0;
  for (let product = random.unit(); product > Math.exp(-rate); product *= random.unit()) count++;
  return count;
}

describe("a small panel of unrelated genes", () => {
  const depth = column(() => Math.exp(0.4 * random.gaussian()));
  const guide = times(ROWS, (row) => `guide ${row % 4}`);
  const rate = (gene, row) => (gene < 3 ? 10 : 0.6) * (gene === row % 4 ? 0.2 : 1);
  const genes = times(24, (gene) => column((row) => poisson(depth[row] * rate(gene, row))));

  it("is unrelated given a draw of its depth, and not given its total", () => {
    const leftBy = (given) =>
      genes.slice(0, 3).map((counts, gene) => {
        const expected = column((row) => rate(gene, row) * given[row]);
        const scale = counts.reduce((a, b) => a + b) / expected.reduce((a, b) => a + b);
        return counts.map((count, row) => (count - scale * expected[row]) / Math.sqrt(expected[row]));
      });
    const strata = Int32Array.from(depth, (_, row) => row % 4);
    expect(strongestPair(leftBy(total(genes)))).toBeGreaterThan(0.14);
    expect(strongestPair(leftBy(drawDepth(genes, total(genes), strata)))).toBeLessThan(0.07);
  });

  it("has the same draw in any order of rows and columns", () => {
    const table = { ...named(genes), guide };
    const [own, turned] = [table, reversed(table)].map((data) => prepare(data, { condition: "guide" }).dataset);
    expect(turned.context).toEqual(own.context);
  });

  it("is counts beside one gene that is far more abundant", () => {
    const table = { ...named(genes), guide, big: depth.map((size) => poisson(100 * size)) };
    expect(codesOf(prepare(table, { condition: "guide" }))).toContain("counts");
  });
});

it("leaves sales to the visitors behind them, if those are a variable", () => {
  const visitors = column(() => poisson(60 * Math.exp(0.5 * random.gaussian())));
  const table = { visitors, ...named(times(22, (at) => visitors.map((count) => poisson(count * (0.03 + at / 200))))) };
  expect(codesOf(prepare(table))).not.toContain("counts");
  expect(codesOf(prepare(table, { columns: ["c*"] }))).toContain("counts");
});

describe("shares of a whole", () => {
  const amounts = times(6, (at) => column(() => Math.exp((at === 0 ? 1 : 0.5) * random.gaussian())));
  const whole = total(amounts);
  const shares = amounts.map((values) => values.map((amount, row) => (100 * amount) / whole[row]));
  const logs = (columns) => columns.map((values) => values.map(Math.log));

  it("become amounts that are as unrelated as the true ones, in any order", () => {
    const { variables } = prepare(named(shares)).dataset;
    expect(strongestPair(logs(shares))).toBeGreaterThan(0.25);
    expect([variables.length, strongestPair(logs(variables.map(({ values }) => values))) < 0.07]).toEqual([6, true]);
    expect(prepare(reversed(named(shares))).dataset.variables).toEqual(variables);
  });

  it("are not free amounts, the indicators of a category, or the recipe of an outcome", () => {
    const indicators = times(6, (at) => column((row) => Number(row % 6 === at)));
    const outcome = shares[1].map((share) => share + 20 + random.gaussian());
    for (const columns of [amounts, indicators, [...shares, outcome]])
      expect(codesOf(prepare(named(columns), { keepRepeats: true }))).not.toContain("amounts");
  });
});

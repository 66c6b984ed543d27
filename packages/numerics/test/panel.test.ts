import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gaussianEigenfunctions, gaussianFactor } from "../src/kernel-features.js";
import { withPanels } from "../src/kernels.js";
import { mean, standardize, variance } from "../src/moments.js";
import { dampOutliers, logisticStep, logSizes, scaleResiduals, scoringTarget } from "../src/noise-steps.js";
import { orthonormalize } from "../src/orthonormalize.js";
import { Panel } from "../src/panel.js";
import { divideRows, exponentiate, inverseRoots, kink, squareRoots } from "../src/panel-cells.js";
import {
  addInterpolated,
  addProduct,
  addSquares,
  copyScaled,
  countCodes,
  crossProduct,
  gram,
  largestColumns,
  momentsOf,
  multiplyRows,
  projectOff,
  standardized,
} from "../src/panel-math.js";
import { createRandom } from "../src/random.js";
import { normalGrid } from "../src/ranks.js";
import { RowGroups } from "../src/row-groups.js";

const dot = (a, b) => a.reduce((sum, value, row) => sum + value * b[row], 0);
const worstGap = (found, expected) => Math.max(...Array.from(expected, (value, at) => Math.abs(value - found[at])));
const flat = (columns) => columns.flatMap((column) => [...column]);

/** Runs `check` on two random matrices of awkward sizes. */
function forRandomMatrices(check) {
  const size = fc.integer({ min: 1, max: 11 });
  const rows = fc.oneof(fc.integer({ min: 25, max: 70 }), fc.integer({ min: 2040, max: 3100 }));
  const property = fc.property(rows, size, size, fc.nat(), (rows, left, right, seed) => {
    const random = createRandom(seed);
    const make = (count) => Array.from({ length: count }, () => Array.from({ length: rows }, random.gaussian));
    withPanels(() => check(make(left), make(right), random));
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
}

describe("each kernel equals its plain twin", () => {
  it("cross products", () =>
    forRandomMatrices((a, b) => {
      const twin = (left, right) => left.flatMap((x) => right.map((y) => dot(x, y)));
      expect(worstGap(crossProduct(Panel.of(a), Panel.of(b)), twin(a, b))).toBeLessThan(1e-3);
      expect(worstGap(gram(Panel.of(a)), twin(a, a))).toBeLessThan(1e-2);
    }));

  it("counts, largest columns and interpolation", () =>
    forRandomMatrices((a, [x], random) => {
      const codes = x.map(() => random.below(7));
      const counts = Array.from({ length: 7 }, (_, code) => codes.filter((own) => own === code).length);
      expect([...countCodes(Panel.of([codes]), 7)]).toEqual(counts);

      const rows = x.map((_, row) => a.map((column) => Math.fround(column[row])));
      expect([...largestColumns(Panel.of(a))]).toEqual(rows.map((row) => row.indexOf(Math.max(...row))));

      const total = Panel.of([a[0]]);
      addInterpolated(total, Panel.of([x]), [2, 1, 0, 1, 2], 2);
      expect(
        worstGap(
          total.column(0),
          x.map((value, row) => a[0][row] + Math.min(2, Math.abs(value))),
        ),
      ).toBeLessThan(1e-4);
    }));

  it("steps on single cells, which keep the padding at zero", () =>
    forRandomMatrices(([x], [y]) => {
      const steps = [
        [(out) => out.fill(2.5), () => 2.5],
        [(out) => kink(out, Panel.of([x]), -1), Math.abs],
        [(out) => kink(out, Panel.of([x]), 0), (value) => Math.max(0, value)],
        [(out) => squareRoots(out, Panel.of([x])), (value) => Math.sqrt(Math.abs(value))],
        [(out) => inverseRoots(out, Panel.of([x]), -0.5, 0.1), (value) => Math.max(0.1, 1 - value / 2) ** -0.5],
        [(out) => divideRows(out, Panel.of([x]), Panel.of([y]), 0.3), (value, row) => value / Math.max(0.3, y[row])],
      ];
      for (const [step, twin] of steps) {
        withPanels(() => Panel.filled(x.length + 64, 3, 9));
        const [out, expected] = [Panel.allocate(x.length, 1), x.map((value, row) => twin(value, row))];
        step(out);
        expect(worstGap(out.column(0), expected)).toBeLessThan(1e-4);
        expect(momentsOf(out).mean).toBeCloseTo(mean(expected), 4);
      }
      const standard = standardized(Panel.of([x.map((value) => 3 * value + 5)]));
      expect(worstGap(standard.column(0), standardize(x))).toBeLessThan(1e-4);
      expect(momentsOf(standard).mean).toBeCloseTo(0, 5);
    }));

  it("a step of a logistic fit", () =>
    forRandomMatrices(([x], [y]) => {
      const [logOdds, outcome] = [x.map((value) => 2 * value), y.map((value) => Number(value > 0))];
      const out = Panel.allocate(x.length, 3);
      const likelihood = logisticStep(out, Panel.of([logOdds]), Panel.of([outcome]), 3);
      const chances = logOdds.map((odds) => 1 / (1 + Math.exp(-Math.max(-3, Math.min(3, odds)))));
      const working = chances.map((chance, row) => logOdds[row] + (outcome[row] - chance) / (chance * (1 - chance)));
      const roots = chances.map((chance) => Math.sqrt(chance * (1 - chance)));
      expect(worstGap(flat(out.toColumns()), [...chances, ...working, ...roots])).toBeLessThan(1e-3);
      expect(likelihood).toBeCloseTo(
        chances.reduce((sum, chance, row) => sum + Math.log(outcome[row] ? chance : 1 - chance), 0),
        2,
      );
    }));

  it("sums and differences by group, in runs or mixed", () =>
    forRandomMatrices(([x], [weights], random) => {
      const mixed = Int32Array.from(x, () => random.below(3));
      for (const codes of [mixed, mixed.toSorted()]) {
        const [groups, column] = [new RowGroups(codes, 3), Panel.of([x])];
        const all = [x, weights, x, x, weights, x];
        const sums = all.flatMap((own) =>
          [0, 1, 2].map((group) =>
            dot(
              own,
              x.map((_, row) => +(codes[row] === group)),
            ),
          ),
        );
        expect(
          worstGap(
            groups.sumsOf(Panel.of(all)).flatMap((own) => [...own]),
            sums,
          ),
        ).toBeLessThan(1e-3);
        groups.subtract(column, Float64Array.of(1, -2, 4));
        expect(
          worstGap(
            column.column(0),
            x.map((value, row) => value - [1, -2, 4][codes[row]]),
          ),
        ).toBeLessThan(1e-5);
      }
    }));

  it("picked rows, in long runs or in none, and panels side by side", () =>
    forRandomMatrices(([values], b, random) => {
      for (const gaps of [0.002, 0.5]) {
        const picked = Int32Array.from(values.keys()).filter(() => random.unit() > gaps);
        const panel = Panel.allocate(picked.length, 2);
        panel.set(1, new Float32Array(values), picked);
        expect([...panel.column(1)]).toEqual(Array.from(picked, (row) => Math.fround(values[row])));
      }
      expect(Panel.joined(values.length, [Panel.of(b), Panel.of([values])]).toColumns()).toEqual(
        Panel.of([...b, values]).toColumns(),
      );
    }));

  it("added products", () =>
    forRandomMatrices((a, b, random) => {
      const weights = Array.from({ length: a.length * b.length }, random.gaussian);
      const target = Panel.of(b);
      addProduct(target, Panel.of(a), weights, -2);
      const twin = b.map((column, j) =>
        column.map((value, row) => a.reduce((sum, x, i) => sum - 2 * x[row] * weights[i * b.length + j], value)),
      );
      expect(worstGap(flat(target.toColumns()), flat(twin))).toBeLessThan(1e-4);
    }));

  it("row operations", () =>
    forRandomMatrices((a, [factors]) => {
      const out = Panel.of(a);
      multiplyRows(out, out, Panel.of([factors]));
      copyScaled(out, out, 3);
      const products = a.map((column) => column.map((value, row) => 3 * value * factors[row]));
      expect(worstGap(flat(out.toColumns()), flat(products))).toBeLessThan(1e-4);

      const single = Panel.of([factors]);
      exponentiate(single, single, -0.5);
      const powers = factors.map((value) => Math.exp(-0.5 * value));
      expect(gram(single)[0] / dot(powers, powers)).toBeCloseTo(1, 5);
      addSquares(single, Panel.of(a));
      const sums = powers.map((value, row) => a.reduce((sum, column) => sum + column[row] ** 2, value));
      expect(worstGap(single.column(0), sums)).toBeLessThan(1e-4);
    }));

  it("the steps of a location-scale fit, which keep the padding clear", () =>
    forRandomMatrices(([response], [fitted], random) => {
      const gains = response.map(() => Math.exp(3 * random.gaussian()));
      const [noise, out] = [Panel.of([gains]), Panel.of([response])];
      const sizes = gains.map((gain, row) => Math.abs(gain * (Math.fround(response[row]) - Math.fround(fitted[row]))));
      const found = scaleResiduals(noise, out, Panel.of([fitted]));
      expect(found.mean / mean(sizes)).toBeCloseTo(1, 5);
      expect(found.largest / Math.max(...sizes)).toBeCloseTo(1, 5);
      const holds = (twin) => {
        expect(worstGap(out.column(0), sizes.map(twin))).toBeLessThan(1e-5);
        expect(momentsOf(out).mean).toBeCloseTo(mean(sizes.map(twin)), 5);
      };
      dampOutliers(out, noise, 2);
      holds((size, row) => response[row] * Math.min(1, 2 / size));
      logSizes(out, noise, 1e-3);
      holds((size) => Math.log(size + 1e-3));
      scoringTarget(out, Panel.of([fitted]), noise, 0.5, 4);
      holds((size, row) => fitted[row] + Math.min(size / 0.5, 4) - 1);
    }));

  it("moments", () =>
    forRandomMatrices(([values]) => {
      const column = Panel.of([values.map((value, row) => (row % 3 ? value ** 5 : Math.round(value)))]);
      expect(momentsOf(column).mean).toBeCloseTo(mean(column.column(0)), 8);
      expect(momentsOf(column).variance).toBeCloseTo(variance(column.column(0)), 8);
    }));

  it("orthonormalization keeps the span and drops dependent columns", () =>
    forRandomMatrices((a) => {
      const sum = a[0].map((_, row) => a.reduce((total, column) => total + column[row], 0));
      const nearCopy = a[0].map((value, row) => value + 0.01 * Math.sin(row * row));
      const panel = Panel.of([...a, sum, nearCopy]);
      const kept = orthonormalize(panel);
      expect(kept).toEqual([...a.keys(), a.length + 1]);
      const basis = panel.slice(0, kept.length);
      expect(
        worstGap(
          gram(basis),
          kept.flatMap((i) => kept.map((j) => Number(i === j))),
        ),
      ).toBeLessThan(1e-3);
      const rest = Panel.of([sum]);
      projectOff(rest, basis);
      expect(gram(rest)[0] / dot(sum, sum)).toBeLessThan(1e-6);
    }));
});

describe("Gaussian kernel features", () => {
  it("the pivoted Cholesky factor reproduces the kernel matrix at low rank", () =>
    withPanels(() => {
      const random = createRandom(3);
      const [u, v] = [0, 1].map(() => Array.from({ length: 203 }, random.gaussian));
      const factor = gaussianFactor(Panel.allocate(203, 120), Panel.of([u, v]), 0.25).toColumns();
      expect(factor.length).toBeLessThan(90);
      for (let i = 0; i < 203; i += 7) {
        const twin = u.map((_, j) => Math.exp(-0.25 * ((u[i] - u[j]) ** 2 + (v[i] - v[j]) ** 2)));
        const found = u.map((_, j) => factor.reduce((sum, column) => sum + column[i] * column[j], 0));
        expect(worstGap(found, twin)).toBeLessThan(1e-3);
      }
    }));

  it("the factor of three distinct points has three columns", () =>
    withPanels(() => {
      const points = Panel.of([Array.from({ length: 50 }, (_, row) => row % 3)]);
      expect(gaussianFactor(Panel.allocate(50, 10), points, 1).columns).toBe(3);
    }));

  it("the kernel maps each eigenfunction to a multiple of itself", () =>
    withPanels(() => {
      const x = [...normalGrid(801)];
      const out = Panel.allocate(x.length, 4);
      gaussianEigenfunctions(out, Panel.of([x]), 0.8);
      for (const feature of out.toColumns()) {
        const image = x.map((at) =>
          dot(
            x.map((other) => Math.exp(-((at - other) ** 2) / 1.28)),
            feature,
          ),
        );
        expect(dot(image, feature) / Math.sqrt(dot(image, image) * dot(feature, feature))).toBeGreaterThan(0.9999);
      }
    }));
});

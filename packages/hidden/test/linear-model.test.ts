import { createRandom, dot } from "@causeflow/numerics";
import fc from "fast-check";
import { determinant, inverse, Matrix, QrDecomposition } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { arrowsOf, randomDag } from "../../pc/test/oracle.js";
import { chooseFactors } from "../src/count.js";
import { fitLinearModel, improve, nextComponent } from "../src/linear-model.js";
import { sparsest } from "../src/rotation.js";

/** The covariance of x = B x + L f + noise. */
function impliedBy(equations) {
  const system = Matrix.eye(equations.length);
  const sources = Matrix.diag(equations.map(({ noise }) => noise));
  for (const [child, { parents, slopes, loadings }] of equations.entries()) {
    for (const [at, parent] of parents.entries()) system.set(child, parent, -slopes[at]);
    for (const [other, own] of equations.entries())
      sources.set(child, other, sources.get(child, other) + dot(loadings, own.loadings));
  }
  const mixing = inverse(system);
  return mixing.mmul(sources).mmul(mixing.transpose());
}

/** The exact correlations of a model of this DAG, in which every factor acts on every variable. */
function correlationsOf(dag, factors, seed, rows = 1000) {
  const random = createRandom(seed);
  const weight = () => random.between(0.5, 0.9) * (random.below(2) ? 1 : -1);
  const covariance = impliedBy(
    dag.map((parents) => ({
      parents,
      slopes: parents.map(weight),
      loadings: Float64Array.from({ length: factors }, weight),
      noise: 1,
    })),
  );
  const scale = Matrix.diag(covariance.diag().map((variance) => variance ** -0.5));
  return { members: [...dag.keys()], rows, matrix: new Float64Array(scale.mmul(covariance).mmul(scale).to1DArray()) };
}

function denseLogLikelihood({ members: { length }, matrix, rows }, covariance) {
  const sample = Matrix.from1DArray(length, length, matrix);
  return (-rows / 2) * (Math.log(determinant(covariance)) + inverse(covariance).mmul(sample).trace() - length);
}

function startOf(correlations, factors) {
  const reach = [];
  while (reach.length < factors) reach.push(nextComponent(correlations, reach));
  return reach;
}

/** A model's correlations, and a graph and a number of factors to fit to them that need not be the true ones. */
const fittings = fc.tuple(fc.nat(), fc.integer({ min: 6, max: 9 }), fc.nat(2)).map(([seed, size, factors]) => {
  const sparse = (own) => randomDag(own, size).map((parents) => parents.slice(-1));
  const correlations = correlationsOf(sparse(seed), 2, seed);
  return { correlations, reach: startOf(correlations, factors), parents: sparse(seed + 1) };
});

describe("the linear model with factors", () => {
  it("has the log-likelihood of the dense Gaussian formula", () => {
    const property = fc.property(fittings, ({ correlations, reach, parents }) => {
      for (const fit of [improve, fitLinearModel]) {
        const { equations, logLikelihood } = fit(correlations, reach, parents);
        const gap = logLikelihood - denseLogLikelihood(correlations, impliedBy(equations));
        expect(Math.abs(gap) / correlations.rows).toBeLessThan(0.005);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it("never loses likelihood in a round of EM", () => {
    const property = fc.property(fittings, ({ correlations, reach, parents }) => {
      let model = improve(correlations, reach, parents);
      for (let round = 0; round < 12; round++) {
        const next = improve(correlations, model.reach, parents);
        expect(next.logLikelihood).toBeGreaterThan(model.logLikelihood - 0.05);
        model = next;
      }
    });
    fc.assert(property, { seed: 2, numRuns: 25 });
  });
});

/** Twenty-four variables, with a chain through each four. */
const CHAINS = Array.from({ length: 24 }, (_, child) => (child % 4 > 0 ? [child - 1] : []));
const linksOf = (dag) =>
  arrowsOf(dag)
    .map((arrow) => `${arrow.toSorted()}`)
    .sort();

describe("the number of factors", () => {
  it.each([0, 1, 2])("is found where it is %i, along with the true links", (factors) => {
    for (const seed of [1, 2]) {
      const { reach, equations } = chooseFactors(correlationsOf(CHAINS, factors, seed), "auto", createRandom(seed));
      expect(reach).toHaveLength(factors);
      expect(linksOf(equations.map(({ parents }) => parents))).toEqual(linksOf(CHAINS));
    }
  });

  it.each([0, 1])("does not count an observed hub, beside %i hidden", (factors) => {
    const withHub = [...CHAINS.map((parents) => [...parents, CHAINS.length]), []];
    for (const seed of [1, 2])
      expect(chooseFactors(correlationsOf(withHub, factors, seed), "auto", createRandom(seed)).reach).toHaveLength(
        factors,
      );
  });

  it("is not cut short once the factors nearly explain a column", () => {
    // Two factors leave each column a third of its variance or more, and the third leaves a fifth.
    const random = createRandom(1);
    const loadings = Array.from({ length: 60 }, () =>
      [0, 1, 2].map(() => (random.below(2) ? 1 : -1) * Math.sqrt(0.8 / 3)),
    );
    const matrix = loadings.flatMap((own, a) => loadings.map((other, b) => (a === b ? 1 : dot(own, other))));
    const correlations = { members: [...loadings.keys()], rows: 120, matrix: new Float64Array(matrix) };
    expect(chooseFactors(correlations, "auto", random).reach).toHaveLength(3);
  });

  it("takes no column for a hub that only gathers a factor through its parents", () => {
    const equations = Array.from({ length: 40 }, () => ({ parents: [], slopes: [], loadings: [1], noise: 1 }));
    const sum = [...Array(10).keys()];
    equations.push({ parents: sum, slopes: sum.map(() => 1), loadings: [5], noise: 1 });
    const covariance = impliedBy(equations);
    const scale = Matrix.diag(covariance.diag().map((variance) => variance ** -0.5));
    const matrix = new Float64Array(scale.mmul(covariance).mmul(scale).to1DArray());
    const found = chooseFactors({ members: [...equations.keys()], rows: 1000, matrix }, "auto", createRandom(1));
    expect([found.reach.length, found.equations.flatMap(({ parents }) => parents).length]).toEqual([1, 10]);
  });

  it("is the one asked for, whatever the data say", () => {
    expect(chooseFactors(correlationsOf(CHAINS, 1, 1), 2, createRandom(1)).reach).toHaveLength(2);
  });
});

describe("the sparsest rotation", () => {
  /** Each sector acts on its own six columns, and a market on them all. */
  function mixed(seed, count, market) {
    const random = createRandom(seed);
    const truth = Array.from({ length: count + Number(market) }, (_, factor) =>
      Float64Array.from({ length: 6 * count }, (_, at) =>
        Math.floor(at / 6) === factor || factor === count ? random.between(0.4, 0.9) : 0,
      ),
    );
    const { orthogonalMatrix } = new QrDecomposition(truth.map(() => truth.map(random.gaussian)));
    const rotated = orthogonalMatrix.mmul(new Matrix(truth)).to2DArray();
    return { truth, rotated: rotated.map((row) => new Float64Array(row)) };
  }
  const cosine = (a, b) => Math.abs(dot(a, b)) / Math.sqrt(dot(a, a) * dot(b, b));

  it("recovers sectors from any rotation", () => {
    const property = fc.property(fc.nat(), fc.integer({ min: 2, max: 4 }), (seed, count) => {
      const { truth, rotated } = mixed(seed, count, false);
      const found = sparsest(rotated, createRandom(seed));
      for (const own of truth) expect(Math.max(...found.map((other) => cosine(own, other)))).toBeGreaterThan(0.95);
    });
    fc.assert(property, { seed: 3, numRuns: 20 });
  });

  it("mostly parts a market from five sectors", () => {
    const parted = [0, 1, 2, 3, 4, 5].filter((seed) => {
      const { truth, rotated } = mixed(seed, 5, true);
      const found = sparsest(rotated, createRandom(seed));
      return truth.every((own) => found.some((other) => cosine(own, other) > 0.9));
    });
    expect(parted.length).toBeGreaterThanOrEqual(4);
  });

  it("keeps the covariance that the loadings imply, and turns other vectors along with them", () => {
    const { rotated } = mixed(1, 3, true);
    const doubled = rotated.map((own) => Float64Array.from([...own, ...own]));
    const both = sparsest(doubled, createRandom(1), 18);
    const [found, along] = [0, 18].map((start) => both.map((own) => own.slice(start, start + 18)));
    const implied = (loadings) => new Matrix(loadings).transpose().mmul(new Matrix(loadings));
    expect(implied(found).sub(implied(rotated)).norm()).toBeLessThan(1e-9);
    expect(along).toEqual(found);
  });
});

import { createRandom, withLinearOrder } from "@causeflow/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { likelyNeighbours } from "../src/blankets.js";
import { climbLinear, withRestarts } from "../src/boss.js";
import { classOf, models, subsetsOf, unexplainedIn } from "./gaussian.js";

const sorted = (variables) => variables.toSorted((a, b) => a - b);
const othersOf = (dag) => dag.map((_, own) => [...dag.keys()].filter((other) => other !== own));

function scoresOf({ covariance }, rows) {
  const unexplained = unexplainedIn(covariance);
  const parentCost = 4;
  return {
    linear: { covariance: (a, b) => covariance.get(a, b), rows, parentCost },
    scoreOf: (child, parents) => (-rows / 2) * Math.log(unexplained(child, parents)) - parentCost * parents.length,
  };
}

/** Forward selection and then backward elimination, with every score worked out afresh. */
function growThenShrink(score, available) {
  const climb = (from, stepsOf) => {
    const best = stepsOf(from).reduce((leader, next) => (score(next) > score(leader) ? next : leader), from);
    return best === from ? from : climb(best, stepsOf);
  };
  const grown = climb([], (taken) => available.filter((one) => !taken.includes(one)).map((one) => [...taken, one]));
  return climb(grown, (taken) => taken.map((_, at) => taken.toSpliced(at, 1)));
}

describe("a linear order", () => {
  it("chooses and scores parents as plain stepwise selection does, whatever moves came before", () => {
    const property = fc.property(models(3, 8), fc.constantFrom(60, 1000), fc.boolean(), (model, rows, isBarred) => {
      const { linear, scoreOf } = scoresOf(model, rows);
      const forbids = (parent, child) => isBarred && (parent + 2 * child) % 3 === 0;
      const [candidates, random] = [othersOf(model.dag), createRandom(model.seed)];
      withLinearOrder({ ...linear, forbids }, candidates, (order) => {
        let total = 0;
        for (let turn = 0; turn < 6; turn++) {
          if (turn % 3 === 0) total = order.arrange(random.shuffled(model.dag.keys()));
          else total += order.sweep(random, turn % 3 === 1);
          const { positions, parents } = order;
          const expected = candidates.map((others, child) =>
            growThenShrink(
              (some) => scoreOf(child, some),
              others.filter((other) => positions[other] < positions[child] && !forbids(other, child)),
            ),
          );
          expect(parents.map(sorted)).toEqual(expected.map(sorted));
          expect(total).toBeCloseTo(
            expected.reduce((sum, own, child) => sum + scoreOf(child, own), 0),
            0,
          );
        }
      });
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("draws each of two variables first as often as its score says", () => {
    // The first may be a cause of the second, and gains one nat more than it costs; the second may not.
    const correlation = Math.sqrt(1 - Math.exp((-2 * 5) / 100));
    const linear = {
      covariance: (a, b) => (a === b ? 1 : correlation),
      forbids: (parent) => parent === 1,
      rows: 100,
      parentCost: 4,
    };
    const random = createRandom(1);
    const linked = withLinearOrder(linear, [[1], [0]], (order) => {
      order.arrange([0, 1]);
      return Array.from({ length: 4000 }).filter(() => {
        order.sweep(random, true);
        return order.parents[1].length > 0;
      });
    });
    expect(linked.length / 4000).toBeCloseTo(Math.E / (1 + Math.E), 1);
  });

  it("is offered each variable's Markov blanket", () => {
    const property = fc.property(models(3, 10), (model) => {
      const { dag } = model;
      const together = (a, b) => dag.some((parents, child) => [a, b].every((end) => [child, ...parents].includes(end)));
      const blankets = othersOf(dag).map((others, own) => others.filter((other) => together(own, other)));
      const offered = likelyNeighbours(Float64Array.from(model.covariance.to1DArray()), { rows: 1e9, parentCost: 4 });
      expect(offered).toEqual(blankets.map((blanket) => expect.arrayContaining(blanket)));
    });
    fc.assert(property, { seed: 2, numRuns: 100 });
  });
});

describe("BOSS", () => {
  function climbed({ dag, seed }, linear) {
    const random = createRandom(seed + 1);
    return climbLinear(linear, othersOf(dag), withRestarts([...dag.keys()], random), random);
  }

  it("nearly always reaches the true class from the true covariance, in an order that fits its arrows", () => {
    const reached = fc.sample(models(3, 7), { seed: 3, numRuns: 100 }).filter((model) => {
      const { parents, positions } = climbed(model, scoresOf(model, 1e6).linear);
      expect(parents.every((own, child) => own.every((parent) => positions[parent] < positions[child]))).toBe(true);
      return classOf(parents) === classOf(model.dag);
    });
    expect(reached.length).toBeGreaterThan(90);
  });

  it("nearly always scores as well as the best of all DAGs, where few rows make that another than the true one", () => {
    const shortfalls = fc.sample(models(4, 5), { seed: 4, numRuns: 50 }).map((model) => {
      const { linear, scoreOf } = scoresOf(model, 80);
      const bestOf = (variables) =>
        variables.length === 0
          ? 0
          : Math.max(
              ...variables.map((last, at) => {
                const rest = variables.toSpliced(at, 1);
                return bestOf(rest) + Math.max(...subsetsOf(rest).map((parents) => scoreOf(last, parents)));
              }),
            );
      const total = climbed(model, linear).parents.reduce((sum, own, child) => sum + scoreOf(child, own), 0);
      return bestOf([...model.dag.keys()]) - total;
    });
    expect(Math.min(...shortfalls)).toBeGreaterThan(-1e-6);
    expect(shortfalls.filter((shortfall) => shortfall < 0.05).length).toBeGreaterThan(45);
  });
});

import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { likelyNeighbours } from "../src/blankets.js";
import { climbLinear, withRestarts } from "../src/boss.js";
import { GrowShrinkTree } from "../src/grow-shrink.js";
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

describe("a grow-shrink tree", () => {
  it("chooses and scores as plain stepwise selection does, whatever it was asked before", () => {
    const property = fc.property(models(3, 8), fc.constantFrom(60, 1000), (model, rows) => {
      const { linear, scoreOf } = scoresOf(model, rows);
      const [candidates] = othersOf(model.dag);
      const tree = new GrowShrinkTree(0, candidates, linear, GrowShrinkTree.scratchFor([candidates]));
      const random = createRandom(model.seed);
      for (let turn = 0; turn < 6; turn++) {
        const position = random.shuffled(model.dag.keys());
        const available = candidates.filter((other) => position[other] < position[0]);
        const expected = growThenShrink((parents) => scoreOf(0, parents), available);
        tree.allowBelow(position, position[0]);
        expect(sorted(tree.parents)).toEqual(sorted(expected));
        expect(tree.score).toBeCloseTo(scoreOf(0, expected), 1);

        let allowed = available;
        for (const place of random.shuffled(candidates.keys())) {
          const [other, before] = [candidates[place], tree.score];
          const [wasAllowed, worth] = [allowed.includes(other), tree.worthOf(place)];
          allowed = wasAllowed ? allowed.filter((each) => each !== other) : sorted([...allowed, other]);
          tree.toggle(place);
          expect(sorted(tree.parents)).toEqual(sorted(growThenShrink((parents) => scoreOf(0, parents), allowed)));
          expect(worth).toBeCloseTo(wasAllowed ? before - tree.score : tree.score - before, 6);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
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

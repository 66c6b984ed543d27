import { NO_KNOWLEDGE, Pdag } from "@causeflow/graph";
import { Fits } from "@causeflow/mechanisms";
import { createRandom } from "@causeflow/numerics";
import { Skeleton } from "@causeflow/pc";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { arrowsOf, dSeparated } from "../../pc/test/oracle.js";
import { climbLinear, withRestarts } from "../src/boss.js";
import { CausalOrder } from "../src/causal-order.js";
import { findOrder } from "../src/find-order.js";
import { OrderSearch } from "../src/order-search.js";
import { classOf, models, unexplainedIn } from "./gaussian.js";

const ROWS = 1e6;
const PARENT_COST = 10;

/** Fits that take just the parents that d-separation calls for, and gain their exact likelihood less a cost. */
function oracleFits({ dag, covariance }) {
  const unexplained = unexplainedIn(covariance);
  const answer = ({ child, parents: offered }) => {
    const parents = offered.filter((x) => !dSeparated(dag, { x, y: child, given: offered.filter((z) => z !== x) }));
    const likelihood = (ROWS / 2) * Math.log(unexplained(child, []) / unexplained(child, parents));
    return { gain: likelihood - PARENT_COST * parents.length, parents, misfit: 0, straight: true, rows: ROWS };
  };
  const variables = dag.map(() => ({ values: new Float64Array(1) }));
  return new Fits(async (questions) => questions.map(answer), { rows: 1, variables });
}

function oracleOf(model, knowledge = NO_KNOWLEDGE) {
  const { dag, covariance, seed } = model;
  const linear = { covariance: (a, b) => covariance.get(a, b), rows: ROWS, parentCost: PARENT_COST };
  const random = createRandom(seed);
  return {
    knowledge,
    alpha: 0.01,
    fits: oracleFits(model),
    tester: { test: async (questions) => questions.map((asked) => ({ pValue: Number(dSeparated(dag, asked)) })) },
    suspects: async (requests) =>
      requests.map(({ excluded }) => [...dag.keys()].filter((variable) => !excluded.includes(variable))),
    linearGraph: async ({ positions }) =>
      climbLinear(linear, allOthers(dag), withRestarts(positions, random), random).parents,
  };
}

const allOthers = (dag) => dag.map((_, own) => [...dag.keys()].filter((other) => other !== own));

/** These links, directed by a random order but for the arrows in `kept`. */
function scrambled({ dag, seed }, links, kept = []) {
  const skeleton = new Skeleton(dag.length);
  for (const [x, y] of links) skeleton.addUntested(x, y);
  const start = new Pdag(skeleton);
  const place = createRandom(seed + 1).shuffled(dag.keys());
  const guesses = links.map((link) => link.toSorted((a, b) => place[a] - place[b]));
  for (const [source, target] of [...kept, ...guesses]) start.direct({ source, target });
  return { skeleton, start };
}

const sample = (min, max, numRuns) => fc.sample(models(min, max), { seed: 1, numRuns });

describe("with an oracle for a score", () => {
  it("reaches the true class from any directions of the true links", () => {
    const property = fc.asyncProperty(models(3, 6), async (model) => {
      const { start, skeleton } = scrambled(model, arrowsOf(model.dag));
      expect(classOf((await findOrder(start, skeleton, oracleOf(model))).parents)).toBe(classOf(model.dag));
    });
    return fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("reaches it although one link was lost and a false one gained", () => {
    const property = fc.asyncProperty(models(4, 6), async (model) => {
      const { dag, seed } = model;
      const random = createRandom(seed);
      const absent = arrowsOf(allOthers(dag)).filter(([a, b]) => !dag[a].includes(b) && !dag[b].includes(a));
      const links = [...random.shuffled(arrowsOf(dag)).slice(1), ...random.shuffled(absent).slice(0, 1)];
      const { start, skeleton } = scrambled(model, links);
      expect(classOf((await findOrder(start, skeleton, oracleOf(model))).parents)).toBe(classOf(dag));
    });
    return fc.assert(property, { seed: 2, numRuns: 40 });
  });

  it("nearly always reaches it with no linear search to start again from", async () => {
    let reached = 0;
    for (const model of sample(4, 6, 40)) {
      const { start, skeleton } = scrambled(model, arrowsOf(model.dag));
      const oracle = { ...oracleOf(model), linearGraph: async () => start.parents.map((own) => [...own]) };
      reached += classOf((await findOrder(start, skeleton, oracle)).parents) === classOf(model.dag);
    }
    expect(reached).toBeGreaterThan(32);
  });

  it("mostly climbs to it among the true links alone", async () => {
    let reached = 0;
    for (const model of sample(4, 6, 40)) {
      const { start, skeleton } = scrambled(model, arrowsOf(model.dag));
      const order = new CausalOrder(start, skeleton.rankedNeighbours(), NO_KNOWLEDGE, []);
      const search = new OrderSearch(order, oracleFits(model));
      await search.climb(model.dag.keys());
      reached += classOf(search.parents) === classOf(model.dag);
    }
    expect(reached).toBeGreaterThan(30);
  });

  it("keeps a required arrow and takes no forbidden one, although the score is against both", () => {
    const property = fc.asyncProperty(models(4, 6), async (model) => {
      const [turned, barred] = createRandom(model.seed).shuffled(arrowsOf(model.dag));
      fc.pre(barred !== undefined);
      const required = [turned.toReversed()];
      const knowledge = { required, forbids: (...arrow) => `${arrow}` === `${barred}` };
      const { start, skeleton } = scrambled(model, arrowsOf(model.dag), [...required, barred.toReversed()]);
      const { order, parents } = await findOrder(start, skeleton, oracleOf(model, knowledge));
      expect(order.position[turned[1]]).toBeLessThan(order.position[turned[0]]);
      expect(parents[barred[1]]).not.toContain(barred[0]);
    });
    return fc.assert(property, { seed: 3, numRuns: 25 });
  });
});

it("foresees just those changes of possible parents that a move then makes", () => {
  const property = fc.property(models(3, 8), fc.constantFrom(-1, 1), (model, side) => {
    const { start, skeleton } = scrambled(model, arrowsOf(model.dag));
    const order = new CausalOrder(start, skeleton.rankedNeighbours(), NO_KNOWLEDGE, []);
    const [anchor, ...group] = createRandom(model.seed).shuffled(model.dag.keys()).slice(0, 3);
    const inOrder = () => [...model.dag.keys()].sort((a, b) => order.position[a] - order.position[b]);
    const families = () => model.dag.map((_, child) => order.possibleParents(child));
    const [was, before] = [inOrder(), families()];
    const move = order.moveBeside(group, anchor, side);
    const changes = order.changesOf(move);
    order.apply(move);

    const rest = was.filter((variable) => !group.includes(variable));
    const moved = was.filter((variable) => group.includes(variable));
    expect(inOrder()).toEqual(rest.toSpliced(rest.indexOf(anchor) + Number(side > 0), 0, ...moved));
    const made = families().map((after, child) => ({ child, before: before[child], after }));
    expect(changes).toEqual(made.filter((change) => `${change.before}` !== `${change.after}`));
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

describe("around hubs", () => {
  /** How many families one sweep weighs, where `hubs` variables are candidates of each other and of all the rest. */
  async function familiesWeighed(hubs, size, knowledge) {
    const all = [...Array(size).keys()];
    const candidates = all.map((own) => all.filter((other) => other !== own && Math.min(own, other) < hubs));
    // Links that were restored have no fixed direction, and their ends may stand anywhere.
    const start = { parents: all.map((own) => (own < hubs ? [size - 1 - own] : [])) };
    const answer = ({ parents }) => ({ gain: 0, parents, misfit: 0, straight: true });
    const variables = all.map(() => ({ values: new Float64Array(1) }));
    const fits = new Fits(async (questions) => questions.map(answer), { rows: 1, variables });
    const spy = vi.spyOn(fits, "onSharedRows");
    await new OrderSearch(new CausalOrder(start, candidates, knowledge, []), fits).climb(all);
    return spy.mock.calls.reduce((sum, [families]) => sum + families.length, 0);
  }

  it("the work grows no faster than their links", async () => {
    const [fewer, more] = await Promise.all([150, 600].map((size) => familiesWeighed(2, size, NO_KNOWLEDGE)));
    expect(more / fewer).toBeLessThan(5);
  });

  it("the targets of regulators cost one fit each", async () => {
    const knowledge = { required: [], causes: [0, 1, 2], forbids: (source) => source > 2 };
    const [fewer, more] = await Promise.all([20, 50].map((size) => familiesWeighed(3, size, knowledge)));
    expect(more - fewer).toBe(30);
  });
});

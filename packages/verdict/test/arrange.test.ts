import { DIRECTED, findCycle, TIE_BREAK, UNTESTED } from "@causeflow/graph";
import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { arrange, endsOfWay, worthShowing } from "../src/arrange.js";
import { OUTCOMES, possibleUnder } from "../src/outcomes.js";

const OPEN = { forward: true, backward: true, unlinked: true };
const FREE = { links: true, directions: true };
const caseOf = (source, target, allowed = OPEN) => ({
  edge: { source, target, marks: DIRECTED, evidence: { ...TIE_BREAK, ...UNTESTED } },
  record: { ends: [source, target], shared: {}, sides: [{}, {}] },
  allowed,
});
const chancesOf = (some) => ({ ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])), ...some });
const named = (ways) => ways.map((way) => endsOfWay(way).join(">")).sort();

test("any chances give a DAG that keeps every required arrow, and given links all stay", () => {
  fc.assert(
    fc.property(fc.nat(), fc.boolean(), (seed, isGiven) => {
      const random = createRandom(seed);
      const pairs = [0, 1, 2, 3, 4, 5].flatMap((a) =>
        [0, 1, 2, 3, 4, 5].filter((b) => a < b && random.unit() < 0.7).map((b) => [a, b]),
      );
      const cases = pairs.map(([a, b]) =>
        caseOf(
          `${a}`,
          `${b}`,
          random.unit() < 0.2 ? { forward: true, backward: false, unlinked: false } : { ...OPEN, unlinked: !isGiven },
        ),
      );
      const all = cases.map(({ allowed }) => {
        const weights = possibleUnder(allowed).map((possible) => Number(possible) * random.unit() ** 6);
        const total = weights.reduce((sum, weight) => sum + weight);
        return Object.fromEntries(OUTCOMES.map((outcome, at) => [outcome, weights[at] / total]));
      });
      const { arrows } = arrange(cases, all, { links: !isGiven, directions: true });
      expect(
        findCycle(
          6,
          arrows.map((way) => endsOfWay(way).map(Number)),
        ),
      ).toBeUndefined();
      const required = cases.filter(({ allowed }) => !allowed.backward).map(({ record }) => record.ends.join(">"));
      expect(named(arrows)).toEqual(expect.arrayContaining(required));
      if (isGiven) expect(arrows).toHaveLength(cases.length);
    }),
    { seed: 3 },
  );
});

test("the weakest arrow of a likely cycle is feedback, and an unsure one is turned round", () => {
  const cases = [caseOf("a", "b"), caseOf("b", "c"), caseOf("c", "a")];
  const closing = (forward) =>
    arrange(
      cases,
      [0.99, 0.98, forward].map((own) => chancesOf({ forward: own, backward: 1 - own })),
      FREE,
    );
  expect(named(closing(0.9).feedback)).toEqual(["c>a"]);
  expect(named(closing(0.6).arrows)).toEqual(["a>b", "a>c", "b>c"]);
  expect(closing(0.6).feedback).toEqual([]);
});

test("a two-way link, and an arrow beside a hidden cause, are each listed twice", () => {
  const all = [chancesOf({ bothWays: 0.8, backward: 0.2 }), chancesOf({ forwardAndHidden: 0.9, hidden: 0.1 })];
  const { arrows, feedback, confounded } = arrange([caseOf("a", "b"), caseOf("c", "d")], all, FREE);
  expect([arrows, feedback, confounded].map(named)).toEqual([["b>a", "c>d"], ["a>b"], ["c>d"]]);
});

test("a link is shown from even odds among sure arrows, and from less among guesses", () => {
  const table = (forward) => Array(200).fill(chancesOf({ forward, none: 1 - forward }));
  expect(worthShowing(table(1))).toBeCloseTo(0.5);
  // Showing all gives a precision of 0.3 and a recall of 1.
  expect(worthShowing(table(0.3))).toBeCloseTo(0.3 / 1.3, 1);
});

test("among guesses, a link that the search found is shown for less than a near miss is", () => {
  const cases = [caseOf("a", "b"), ...[..."cdefgh"].map((name) => caseOf(name, "z"))];
  const guess = chancesOf({ forward: 0.3, none: 0.7 });
  const shown = (missed) =>
    named(
      arrange(
        cases.with(0, { ...cases[0], edge: { ...cases[0].edge, missed } }),
        cases.map(() => guess),
        FREE,
      ).arrows,
    );
  expect(shown(false)).toContain("a>b");
  expect(shown(true)).not.toContain("a>b");
});

test("of a likely loop, the surer arrow is the edge, whichever way the search had it", () => {
  const { arrows, feedback } = arrange(
    [caseOf("y", "x")],
    [chancesOf({ bothWays: 0.85, backwardAndHidden: 0.15 })],
    FREE,
  );
  expect([named(arrows), named(feedback)]).toEqual([["x>y"], ["y>x"]]);
});

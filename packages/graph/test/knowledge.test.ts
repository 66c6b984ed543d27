import { createMatcher, InputError } from "@causeflow/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileKnowledge, restrictKnowledge } from "../src/knowledge/compile.js";
import { parseTetradKnowledge } from "../src/knowledge/tetrad.js";
import { findCycle } from "../src/order.js";

const present = (names) => names.map((name) => ({ name, column: name, lag: 0 }));

function spell(options, nodes) {
  const { required, forbids } = compileKnowledge(options, nodes);
  const arrow = (a, b) => `${nodes[a].name}>${nodes[b].name}`;
  const forbidden = nodes.flatMap((_, a) => nodes.flatMap((_, b) => (a !== b && forbids(a, b) ? arrow(a, b) : [])));
  return { required: required.map(([a, b]) => arrow(a, b)), forbidden };
}

const abc = present(["a", "b", "c"]);

describe("rules", () => {
  test.each(["a -> b", "a->b", " a  -->  b ", "b <- a", "b<--a", ["a", "b"], [["a"], ["b"]]].map((rule) => [rule]))(
    "%j is one arrow",
    (rule) => {
      expect(spell({ require: [rule] }, abc)).toEqual({ required: ["a>b"], forbidden: [] });
      expect(spell({ forbid: [rule] }, abc)).toEqual({ required: [], forbidden: ["a>b"] });
    },
  );

  test.each(["a -- b", "a--b", "b --- a"])("%s forbids both directions", (rule) => {
    expect(spell({ forbid: [rule] }, abc).forbidden).toEqual(["a>b", "b>a"]);
  });

  test("names keep their dashes, spaces and stars", () => {
    const nodes = present(["Mkt-RF", "a--b", "net income", "r*", "rate", "__proto__"]);
    const require = ["Mkt-RF->net income", "a--b -> r*", "__proto__ -> rate"];
    expect(spell({ require }, nodes).required).toEqual(["Mkt-RF>net income", "a--b>r*", "__proto__>rate"]);
  });

  test("wildcards match as a regular expression would", () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
    fc.assert(
      fc.property(text("a", "b", "*"), text("a", "b"), (pattern, name) => {
        const expected = new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name);
        expect(createMatcher([name])(pattern)).toEqual(expected ? [0] : []);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test.each([
    [{ require: ["a -> zz"], forbid: ["q* -> a"] }, /"zz", "q\*"/],
    [{ require: ["a -> b", "b -> c", "c -> a"] }, /cycle: a -> b -> c -> a/],
    [{ require: ["a -> a"] }, /cycle: a -> a/],
    [{ require: ["a -- b"] }, /needs a direction/],
    [{ instruments: ["a -> a"] }, /its own instrument/],
    [{ require: ["a -> b -> c"] }, /Write one edge/],
    [{ forbid: ["a"] }, /Write one edge/],
    [{ require: ["a -> b"], forbid: ["a -- b"] }, /a -> b is both required and forbidden/],
    [{ require: ["b -> a"], tiers: [["a"], ["b"]] }, /b -> a is both/],
    [{ require: ["b -> a"], causeOnly: ["a"] }, /b -> a is both/],
    [{ tiers: [["a", "b"], ["b"]] }, /"b" is in two tiers/],
  ])("%j is refused", (options, message) => {
    expect(() => compileKnowledge(options, abc)).toThrow(InputError);
    expect(() => compileKnowledge(options, abc)).toThrow(message);
  });
});

test("tiers, cause-only columns and rules agree with a pair-by-pair twin", () => {
  const count = 70;
  const nodes = present(Array.from({ length: count }, (_, at) => `v${at}`));
  const position = fc.nat(count - 1);
  const marks = fc.array(fc.record({ forbidWithin: fc.boolean(), onlyNext: fc.boolean() }), {
    minLength: 4,
    maxLength: 4,
  });
  const tierOf = fc.array(fc.integer({ min: -1, max: 3 }), { minLength: count, maxLength: count });
  fc.assert(
    fc.property(
      tierOf,
      marks,
      fc.array(position),
      fc.array(fc.tuple(position, position)),
      (tier, flags, causes, rules) => {
        const { forbids } = compileKnowledge(
          {
            tiers: flags.map((flag, at) => ({
              ...flag,
              columns: tier.flatMap((own, v) => (own === at ? `v${v}` : [])),
            })),
            causeOnly: causes.map((v) => `v${v}`),
            forbid: rules.map(([a, b]) => `v${a} -> v${b}`),
          },
          nodes,
        );
        const byTier = (from, to) =>
          from >= 0 &&
          to >= 0 &&
          (to < from || (to === from && flags[from].forbidWithin) || (to > from + 1 && flags[from].onlyNext));
        const twin = (a, b) =>
          causes.includes(b) || rules.some(([x, y]) => x === a && y === b) || byTier(tier[a], tier[b]);
        return nodes.every((_, a) => nodes.every((_, b) => forbids(a, b) === twin(a, b)));
      },
    ),
    { seed: 2, numRuns: 30 },
  );
});

describe("lags", () => {
  const nodes = [...present(["a", "b"]), { name: "a1", column: "a", lag: 1 }, { name: "b1", column: "b", lag: 1 }];
  const intoThePast = ["a>a1", "a>b1", "b>a1", "b>b1"];

  test("no arrow points into the past", () => {
    expect(spell({}, nodes).forbidden).toEqual(intoThePast);
    expect(() => spell({ require: ["a -> b1"] }, nodes)).toThrow(/order of time/);
  });

  test("what is known of the present holds in the past", () => {
    const { required, forbidden } = spell({ require: ["a -> b"], forbid: ["b -> a"] }, nodes);
    expect(required).toEqual(["a>b", "a1>b1"]);
    expect(forbidden.filter((arrow) => !intoThePast.includes(arrow))).toEqual(["b>a", "b1>a1"]);
    expect(spell({ causeOnly: ["a"] }, nodes).forbidden).toContain("b1>a1");
  });
});

test("restricted knowledge is renumbered", () => {
  const { required, forbids } = restrictKnowledge(
    compileKnowledge({ require: ["a -> b", "b -> c"], forbid: ["c -> b"] }, abc),
    [1, 2],
  );
  expect([required, forbids(1, 0), forbids(0, 1)]).toEqual([[[0, 1]], true, false]);
});

test("a cycle is found exactly when some node reaches itself", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { maxLength: 9 }), (arrows) => {
      let walks = arrows;
      for (let step = 0; step < 7; step++) walks = arrows.filter(([from]) => walks.some(([, to]) => to === from));
      const cycle = findCycle(7, arrows);
      expect(cycle !== undefined).toBe(walks.length > 0);
      expect(cycle?.at(0)).toBe(cycle?.at(-1));
      for (let at = 1; at < (cycle?.length ?? 0); at++) expect(arrows).toContainEqual([cycle[at - 1], cycle[at]]);
    }),
    { seed: 3, numRuns: 500 },
  );
});

describe("Tetrad's files", () => {
  const text = [
    "/knowledge",
    "// Demographics come first.",
    "addtemporal",
    "",
    "2  gene*",
    '1*  age\t"birth place"',
    "10- outcome",
    "2 dose",
    "forbiddirect",
    "age outcome",
    "REQUIREDIRECT",
    "dose outcome",
    "forbiddengroup",
    "gene1 gene2",
    "dose",
  ];
  const expected = {
    tiers: [
      { columns: ["age", "birth place"], forbidWithin: true, onlyNext: false },
      ["gene*", "dose"],
      { columns: ["outcome"], forbidWithin: false, onlyNext: true },
    ],
    forbid: [
      ["age", "outcome"],
      [["gene1", "gene2"], ["dose"]],
    ],
    require: [["dose", "outcome"]],
  };

  test.each(["\n", "\r\n", "\r", " \n"])("with lines ending in %j", (end) => {
    expect(parseTetradKnowledge(`\ufeff${text.join(end)}`)).toEqual(expected);
  });

  test("with commas", () => {
    const { tiers } = parseTetradKnowledge('/knowledge comma\naddtemporal\n1 birth place , "a, b",age');
    expect(tiers).toEqual([["birth place", "a, b", "age"]]);
  });

  test.each([
    ["", /empty/],
    ["a,b\n1,2", /Line 1 .* sections/],
    ["/knowledge\naddtemporal\n\nfirst a b", /Line 4 .* tier's number/],
    ["/knowledge\nforbiddirect\na b c", /Line 3 .* two names/],
    ["/knowledge\nrequiredgroup\na b", /Line 3 .* line of effects/],
  ])("%j is refused", (bad, message) => {
    expect(() => parseTetradKnowledge(bad)).toThrow(message);
  });
});

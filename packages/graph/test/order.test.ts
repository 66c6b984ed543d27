import fc from "fast-check";
import { expect, test } from "vitest";
import { ascending, pathsIn, reachable, relativesOf } from "../src/index.js";

const NODES = 8;

test("paths are those that a walk finds, with cycles or without", () => {
  const node = fc.nat(NODES - 1);
  const property = fc.property(fc.array(fc.tuple(node, node), { maxLength: 12 }), (arrows) => {
    const { parents, children } = relativesOf(NODES, arrows);
    const [leads, all] = [pathsIn(parents), [...parents.keys()]];
    for (const from of all) expect(new Set(all.filter((to) => leads(from, to)))).toEqual(reachable(children, from));
  });
  fc.assert(property, { seed: 1 });
});

test("short and long lists come out as the built-in sort has them", () => {
  const property = fc.property(fc.array(fc.nat(120), { maxLength: 30, size: "max" }), (list) => {
    expect(ascending(list)).toEqual(list.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 2 });
});

import { expect, test } from "vitest";
import { contextOf } from "../src/context.js";
import { NO_CHANCES } from "../src/outcomes.js";

const arrow = (source, target, forward = 1) => ({
  ends: [source, target],
  chances: { ...NO_CHANCES, forward, none: 1 - forward },
});
const aroundFirst = (...glances) => contextOf(glances).around[0];

test("a pair's context comes from the other pairs, and never from its own estimate", () => {
  const path = [arrow(0, 1), arrow(1, 2)];
  expect(aroundFirst(arrow(0, 2, 0.1), ...path)).toEqual(aroundFirst(arrow(0, 2, 0.9), ...path));
  expect(aroundFirst(arrow(0, 2), arrow(3, 4)).flat().some(Boolean)).toBe(false);
});

test("it tells a path between the ends from a common cause, and from a common effect", () => {
  const thirds = [
    [arrow(0, 1), arrow(1, 2)],
    [arrow(2, 1), arrow(1, 0)],
    [arrow(1, 0), arrow(1, 2)],
    [arrow(0, 1), arrow(2, 1)],
  ];
  expect(new Set(thirds.map((others) => `${aroundFirst(arrow(0, 2), ...others)}`)).size).toBe(4);
});

test("several lags of one cause count as one, and a series' own past as none", () => {
  expect(aroundFirst(arrow(0, 1), arrow(2, 1), arrow(2, 1, 0.5), arrow(1, 1))).toEqual(
    aroundFirst(arrow(0, 1), arrow(2, 1)),
  );
});

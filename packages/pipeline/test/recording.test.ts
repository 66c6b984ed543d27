// y = x + Gaussian noise has no direction to find, so any that is decided comes of how y was recorded.
import { discover, orient, orientPair, simulate } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";

const RECORDINGS = {
  "a ceiling": (y) => y.map((value) => Math.min(value, 1.8)),
  "a floor": (y) => y.map((value) => Math.max(value, -2)),
  "a logistic readout": (y) => y.map((value) => 1 / (1 + Math.exp(-1.5 * value))),
  "blanks below a detection limit": (y) => y.map((value) => (value < -0.7 ? Number.NaN : value)),
};

function recorded(name, seed) {
  const { gaussian } = createRandom(seed);
  const x = Float64Array.from({ length: 1000 }, gaussian);
  return { x, y: RECORDINGS[name](x.map((value) => value + gaussian())) };
}

const LINK = { edges: [{ source: "x", target: "y", undirected: true }] };
const attributesOf = (graph) => graph.mapEdges((_, attributes) => attributes);

describe.each(Object.keys(RECORDINGS))("%s", (name) => {
  it("decides nothing, for a pair, a table or a given link", async () => {
    const data = recorded(name, 1);
    const answers = [
      await orientPair(data.x, data.y),
      ...attributesOf(await discover(data, { workers: 1 })),
      ...attributesOf(await orient(LINK, data, { workers: 1 })),
    ];
    expect(answers).toMatchObject(Array(3).fill({ decided: false, doubts: expect.arrayContaining(["direction"]) }));
  });

  it("decides nothing beside other columns either", async () => {
    const other = Float64Array.from({ length: 1000 }, createRandom(9).gaussian);
    const graph = await discover({ ...recorded(name, 2), other }, { workers: 1 });
    expect(attributesOf(graph)).toMatchObject([{ decided: false, doubts: expect.arrayContaining(["direction"]) }]);
  });
});

it("a ceiling is named among the doubts where it clouds a direction that would show", async () => {
  const { gaussian, between } = createRandom(1);
  const x = Float64Array.from({ length: 1000 }, gaussian);
  const y = x.map((value) => value + between(-1.7, 1.7));
  expect(await orientPair(x, y)).toMatchObject({ direction: "forward", decided: true });
  const capped = x.map((value) => Math.min(value, 0.8));
  expect((await orientPair(capped, y)).doubts).toContain("recording");
});

it("changes no decided arrow for other names, units or an order of the columns", async () => {
  const { columns } = simulate({ variables: 6, edges: 7, rows: 500, seed: 2 });
  const names = Object.keys(columns);
  const aliases = ["zinc", "pH", "Acid", "10", "sugar", "alcohol"];
  const converted = names.map((name, at) => [aliases[at], columns[name].map((value) => value * 1000 ** (at - 2))]);
  const decidedIn = async (data, known) =>
    (await discover(data, { workers: 1 }))
      .export()
      .edges.filter(({ attributes }) => attributes.decided)
      .map(({ source, target }) => `${known.indexOf(source)} -> ${known.indexOf(target)}`)
      .sort();
  const plain = await decidedIn(columns, names);
  expect(plain.length).toBeGreaterThan(2);
  expect(await decidedIn(Object.fromEntries(converted.toReversed()), aliases)).toEqual(plain);
});

import { discover } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { expect, it } from "vitest";

it("links no genes across a noisy count, and keeps a link that has a path of its own", async () => {
  const random = createRandom(1);
  const draw = (make) => Array.from({ length: 1500 }, (_, row) => make(row));
  const poisson = (rate) => {
    let count = 0;
    for (let product = random.unit(); product > Math.exp(-rate); product *= random.unit()) count++;
    return count;
  };
  const [depth, a] = [0, 1].map(() => draw(() => random.gaussian()));
  const b = draw((row) => 0.8 * a[row] + 0.6 * random.gaussian());
  const c = draw((row) => 0.8 * b[row] + 0.6 * random.gaussian());
  const d = draw((row) => 0.4 * a[row] + 0.4 * b[row] + 0.8 * random.gaussian());
  const others = Array.from({ length: 60 }, (_, at) => [`g${at}`, draw(() => 0)]);
  const counts = new Map(
    [...Object.entries({ a, b, c, d }), ...others].map(([name, logs]) => [
      name,
      draw((row) => poisson(15 * Math.exp(0.4 * depth[row] + 0.6 * logs[row]))),
    ]),
  );
  const linksUnder = async (options) =>
    (await discover(counts, { columns: [..."abcd"], workers: 1, factors: 0, ...options }))
      .mapEdges((_, __, ...ends) => ends.slice(0, 2).sort().join(""))
      .sort();
  expect(await linksUnder({})).toEqual(["ab", "ad", "bc", "bd"]);
  expect(await linksUnder({ require: ["a -> c"] })).toContain("ac");
});

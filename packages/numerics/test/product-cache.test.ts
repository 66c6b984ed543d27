import fc from "fast-check";
import { expect, test } from "vitest";
import { ProductCache } from "../src/product-cache.js";

test("a cache gives back what it was given or nothing, keeps the latest, and stays within its size", () => {
  const entry = fc.tuple(fc.nat(5), fc.nat(5), fc.float64Array({ maxLength: 20, noNaN: true }));
  const property = fc.property(fc.array(entry, { maxLength: 60, size: "max" }), (entries) => {
    const [cache, twin] = [new ProductCache(1000), new Map()];
    for (const [first, second, block] of entries) {
      expect(cache.add(first, second, block)).toBe(cache.placeOf(first, second));
      twin.set(`${first},${second}`, block);
      for (const [key, given] of twin) {
        const place = cache.placeOf(...key.split(",").map(Number));
        if (place !== undefined) expect(cache.cells.slice(place, place + given.length)).toEqual(given);
      }
      expect(cache.cells.byteLength).toBeLessThanOrEqual(1000);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

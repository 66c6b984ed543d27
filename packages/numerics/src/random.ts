import { sum } from "@causeflow/core";

/** A seeded source of random numbers. */
export interface Random {
  /** Uniform, strictly between 0 and 1. */
  unit(): number;
  between(low: number, high: number): number;
  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number;
  gaussian(): number;
  shuffled<Item>(items: Iterable<Item>): Item[];
}

/** MurmurHash3's finalizer: every input bit reaches every output bit. */
function avalanche(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A seed that depends only on the run's seed and on what the work is about. */
export function deriveSeed(seed: number, ...content: (string | number)[]): number {
  let hash = avalanche(seed);
  for (const character of JSON.stringify(content)) hash = avalanche(hash + (character.codePointAt(0) ?? 0));
  return hash >>> 0;
}

export function createRandom(seed: number): Random {
  const offset = avalanche(seed ^ 0x5bd1e995);
  let counter = avalanche(seed + 1);
  const unit = (): number => {
    counter = (counter + 0x9e3779b9) | 0;
    return ((avalanche((avalanche(counter) + offset) | 0) >>> 0) + 0.5) / 2 ** 32;
  };
  const below = (count: number): number => Math.floor(unit() * count);
  return {
    unit,
    below,
    between: (low, high) => low + (high - low) * unit(),
    gaussian: () => Math.sqrt(-2 * Math.log(unit())) * Math.cos(2 * Math.PI * unit()),
    shuffled(items) {
      const result = [...items];
      for (let last = result.length - 1; last > 0; last--) {
        const other = below(last + 1);
        [result[last], result[other]] = [result[other], result[last]];
      }
      return result;
    },
  };
}

/** One place, each as likely as the exponential of its entry, and the chance that it had. */
export function drawByLogs(logs: readonly number[], random: Random): { place: number; chance: number } {
  const most = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - most));
  const total = sum(weights);
  let place = 0;
  for (let left = total * random.unit(); left > weights[place] && place < weights.length - 1; place++)
    left -= weights[place];
  return { place, chance: weights[place] / total };
}

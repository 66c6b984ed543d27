// Most tests of a search have a plain answer. The additive test, which is far cheaper, gives it where it
// finds next to no dependence, or so much that the kernel test can confirm it on a sample of the rows.

import type { AdditiveProxy } from "./additive-proxy.js";
import { additiveTest } from "./additive-test.js";
import { conditionerOf } from "./conditioner.js";
import { FeatureStore, sampleOf } from "./features.js";
import { mindingIdentities } from "./identities.js";
import { testPairs } from "./shared-tests.js";
import type { Conditioner, Pair, TestResult } from "./types.js";

/** Samples double from this many rows, which can bear a basis as fine as the table's, up to this share of it. */
const FEWEST_ROWS = 300;
const LARGEST_SHARE = 1 / 3;
/** A sample can confirm a dependence if its rows times the squared strength come to this. */
const TELLING = 40;
/** It does so with a p-value below this, and a strength within so many standard errors of the additive test's. */
const CONFIRMED = 1e-5;
const AGREEMENT = 2.5;

type Results = (TestResult | null)[];

type TestPairs = (pairs: readonly Pair[], given: readonly number[]) => Results;

function byKernels(store: FeatureStore): TestPairs {
  const condition = conditionerOf("kernel", store);
  return (pairs, given) => testPairs(condition, store.completeRows, pairs, given);
}

function confirms(sampled: TestResult | null, additive: TestResult | null): boolean {
  if (!sampled || !additive) return false;
  return (
    sampled.pValue < CONFIRMED && Math.abs(sampled.strength - additive.strength) * Math.sqrt(sampled.rows) < AGREEMENT
  );
}

/** The kernel test, for a search that needs each answer only as exactly as its level does. */
export class Shortcuts {
  private readonly additive: Conditioner;
  private readonly whole: TestPairs;
  private readonly samples = new Map<number, TestPairs>();

  constructor(
    private readonly store: FeatureStore,
    proxy: AdditiveProxy,
  ) {
    this.additive = mindingIdentities(additiveTest(store, proxy), store.dataset);
    this.whole = byKernels(store);
  }

  /** As `testPairs`. `isClear` says whether a result lies far on the independent side of the level. */
  testPairs(pairs: readonly Pair[], given: readonly number[], isClear: (result: TestResult) => boolean): Results {
    const { store, whole } = this;
    const isCategorical = (variable: number): boolean => store.dataset.variables[variable].kind === "categorical";
    // With nothing to fit, or only counts to make, the kernel test is quick itself.
    if (given.length === 0 || [given, ...pairs].flat().every(isCategorical)) return whole(pairs, given);
    const results = testPairs(this.additive, store.completeRows, pairs, given);
    const needed = results.map((result) => (!result ? whole : isClear(result) ? undefined : this.testFor(result)));
    for (const test of new Set([...needed.filter((own) => own !== whole), whole])) {
      if (!test) continue;
      const places = [...pairs.keys()].filter((at) => needed[at] === test);
      const answers = test(
        places.map((at) => pairs[at]),
        given,
      );
      for (const [index, at] of places.entries()) {
        if (test === whole) results[at] = answers[index];
        else if (!confirms(answers[index], results[at])) needed[at] = whole;
      }
    }
    return results;
  }

  /** The kernel test on the smallest sample that could confirm this dependence, or else on all of the rows. */
  private testFor({ strength, rows }: TestResult): TestPairs {
    let size = FEWEST_ROWS;
    while (size * strength ** 2 < TELLING && size < rows) size *= 2;
    if (size > LARGEST_SHARE * rows) return this.whole;
    const test = this.samples.get(size) ?? this.onSample(size);
    this.samples.set(size, test);
    return test;
  }

  private onSample(size: number): TestPairs {
    const [{ dataset, thinning }, sample] = [this.store, sampleOf(this.store, size)];
    return sample === dataset
      ? this.whole
      : byKernels(new FeatureStore(sample, (thinning * dataset.rows) / sample.rows));
  }
}

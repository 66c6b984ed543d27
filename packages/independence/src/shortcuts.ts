// Most tests of a search have a plain answer. The additive test, which is far cheaper, gives it where it finds next
// to no dependence, or where a lighter kernel test agrees: one on a sample of the rows, or one with a coarse basis.

import { cached } from "@causeflow/core";
import type { AdditiveProxy } from "./additive-proxy.js";
import { additiveTest } from "./additive-test.js";
import { FeatureStore, sampleOf } from "./features.js";
import { mindingIdentities } from "./identities.js";
import { kernelTest } from "./kernel-test.js";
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
/**
 * A coarse basis has this share of the joint kernel's features, and all of each member's own, without which it would miss
 * the same waves as the additive test. If they move the strength by under so many standard errors, the rest seldom do.
 */
const COARSE = 0.3;
const SETTLED = 0.5;
/** With one given variable, or fewer rows than this, the basis is too little of a test's cost to save on. */
const ROWS_FOR_COARSE = 400;

type Results = (TestResult | null)[];

type TestPairs = (pairs: readonly Pair[], given: readonly number[]) => Results;

/** A kernel test, and the answer that it comes to beside the additive test's, if any. */
interface Check {
  test: TestPairs;
  settle(own: TestResult, additive: TestResult): TestResult | null;
}

function byKernels(store: FeatureStore, fineness?: number): TestPairs {
  const condition = mindingIdentities(kernelTest(store, fineness), store.dataset);
  return (pairs, given) => testPairs(condition, store.completeRows, pairs, given);
}

const errorsApart = (own: TestResult, additive: TestResult): number =>
  Math.abs(own.strength - additive.strength) * Math.sqrt(own.rows);

/** The kernel test, for a search that needs each answer only as exactly as its level does. */
export class Shortcuts {
  private readonly additive: Conditioner;
  private readonly whole: TestPairs;
  private readonly coarse: Check;
  private readonly samples = new Map<number, Check | undefined>();

  constructor(
    private readonly store: FeatureStore,
    proxy: AdditiveProxy,
  ) {
    this.additive = mindingIdentities(additiveTest(store, proxy), store.dataset);
    this.whole = byKernels(store);
    this.coarse = {
      test: byKernels(store, COARSE),
      settle: (own, additive) => (errorsApart(own, additive) < SETTLED ? own : null),
    };
  }

  /** As `testPairs`. `isClear` says whether a result lies far on the independent side of the level. */
  testPairs(pairs: readonly Pair[], given: readonly number[], isClear: (result: TestResult) => boolean): Results {
    const { dataset, completeRows } = this.store;
    const isCategorical = (variable: number): boolean => dataset.variables[variable].kind === "categorical";
    // With nothing to fit, or only counts to make, the kernel test is quick itself.
    if (given.length === 0 || [given, ...pairs].flat().every(isCategorical)) return this.whole(pairs, given);
    const results: Results = pairs.map(() => null);
    const doubts = new Map<Check, { at: number; additive: TestResult }[]>();
    for (const [at, additive] of testPairs(this.additive, completeRows, pairs, given).entries()) {
      if (additive && isClear(additive)) results[at] = additive;
      const check = additive && !results[at] && this.checkFor(additive, given);
      if (check) cached(doubts, check, () => []).push({ at, additive });
    }
    for (const [check, own] of doubts) {
      const answers = check.test(
        own.map(({ at }) => pairs[at]),
        given,
      );
      for (const [index, { at, additive }] of own.entries()) {
        const answer = answers[index];
        results[at] = answer && check.settle(answer, additive);
      }
    }
    const open = pairs.filter((_, at) => !results[at]);
    const answers = this.whole(open, given).values();
    return results.map((result) => result ?? answers.next().value ?? null);
  }

  /** On the smallest sample that could confirm this dependence, or else with the coarse basis. */
  private checkFor({ strength, rows }: TestResult, given: readonly number[]): Check | undefined {
    let size = FEWEST_ROWS;
    while (size * strength ** 2 < TELLING && size < rows) size *= 2;
    if (size <= LARGEST_SHARE * rows) return cached(this.samples, size, () => this.onSample(size));
    return given.length > 1 && rows >= ROWS_FOR_COARSE ? this.coarse : undefined;
  }

  private onSample(size: number): Check | undefined {
    const [{ dataset, thinning }, sample] = [this.store, sampleOf(this.store, size)];
    if (sample === dataset) return undefined;
    return {
      test: byKernels(new FeatureStore(sample, (thinning * dataset.rows) / sample.rows)),
      settle: (own, additive) => (own.pValue < CONFIRMED && errorsApart(own, additive) < AGREEMENT ? additive : null),
    };
  }
}

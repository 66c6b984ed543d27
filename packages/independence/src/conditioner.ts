import type { FeatureStore } from "./features.js";
import { fisherZ } from "./fisher-z.js";
import { mindingIdentities } from "./identities.js";
import { exactKci } from "./kci.js";
import { kernelTest } from "./kernel-test.js";
import type { TestName } from "./options.js";
import type { Conditioner } from "./types.js";

function unguarded(test: TestName, store: FeatureStore): Conditioner {
  if (test === "kernel") return kernelTest(store);
  return test === "kci" ? exactKci(store.dataset) : fisherZ(store.dataset);
}

export function conditionerOf(test: TestName, store: FeatureStore): Conditioner {
  return mindingIdentities(unguarded(test, store), store.dataset);
}

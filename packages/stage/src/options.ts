import { knowledgeOptionsShape } from "@causeflow/graph";
import { testOptionsShape } from "@causeflow/independence";
import { directionOptionsShape } from "@causeflow/orientation";
import { prepareOptionsShape } from "@causeflow/prepare";
import * as z from "zod";
import { conditionOptionsShape } from "./condition-options.js";
import type { CustomScorer, CustomTest } from "./custom.js";
import type { DiscoveryEvent, Progress } from "./events.js";
import { factorOptionsShape } from "./factor-options.js";

const test = testOptionsShape.test.unwrap();
const workers = z.int().min(1).max(1024).optional();
// Anything is taken as text here, so that no message about a bad value quotes a password.
const redis = z.coerce.string<string | URL>();

/** What a task's result depends on, beside the data. */
export const taskSettingsShape = { ...testOptionsShape, ...directionOptionsShape };

export const searchOptionsShape = {
  alpha: z
    .number()
    .gt(0)
    .lt(1)
    .optional()
    .describe("level of the tests, between 0 and 1 (default: tighter as the variables grow in number)"),
  maxDepth: z.int().min(0).max(20).optional().describe("most variables that a test conditions on, 0 to 20"),
  refine: z.boolean().default(true).describe("repair colliders, restore lost edges and drop false ones after PC"),
  around: z.array(z.string().min(1)).min(1).optional().describe("find only the causes and effects of these variables"),
  minProbability: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("leave out the arrows that are less likely than this, 0 to 1"),
  stopAfter: z.enum(["cpdag"]).optional().describe("give PC's own answer, with some edges left undirected"),
};

const stabilityOptionsShape = {
  resamples: z
    .int()
    .min(0)
    .max(10_000)
    .optional()
    .describe("repeat the discovery on this many subsamples, up to 10,000, to measure each edge's stability"),
  minStability: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("drop the links, and leave undecided the directions, found in a smaller share of the subsamples, 0 to 1"),
};

/** Where and for how long a run goes on. None of it reaches the result. */
const runOptionsShape = {
  workers: workers.describe("threads that compute; 1 starts none (default: by cores and job size)"),
  timeLimit: z
    .number()
    .gt(0)
    .max(2_000_000)
    .optional()
    .describe("seconds after which to stop and give the graph so far"),
  checkpoint: z.string().min(1).optional().describe("folder in which to save finished tasks, and from which to resume"),
  redis: redis.optional().describe("URL of the Redis server through which `causeflow worker` machines take the tasks"),
};

/** The options that the command line has too. */
export const discoverOptionsShape = {
  ...prepareOptionsShape,
  ...taskSettingsShape,
  ...searchOptionsShape,
  ...factorOptionsShape,
  ...conditionOptionsShape,
  knowledge: z.string().min(1).optional().describe("a Tetrad knowledge file"),
  ...knowledgeOptionsShape,
  ...stabilityOptionsShape,
  ...runOptionsShape,
};

function callback<Callback>(): z.ZodCustom<Callback, Callback> {
  return z.custom<Callback>((value) => typeof value === "function", "Expected a function");
}

export const discoverOptions = z.strictObject({
  ...discoverOptionsShape,
  test: z
    .union([test, callback<CustomTest>()], `Expected ${test.options.join(", ")}, or in the library a function`)
    .default("kernel"),
  /** The caller's own direction test, in place of `method`. */
  scorer: callback<CustomScorer>().optional(),
  /** Aborting it rejects the run. */
  signal: z.instanceof(AbortSignal).optional(),
  /** Aborting it ends the run with the graph so far, as the time limit does. */
  stop: z.instanceof(AbortSignal).optional(),
  /** Hears each progress event, whose `share` of the run only rises. */
  onProgress: callback<(progress: Progress) => void>().optional(),
});

const ONLY_FOR_DISCOVER = {
  around: true,
  minProbability: true,
  stopAfter: true,
  resamples: true,
  minStability: true,
} as const;

const ONLY_FOR_ORIENT = {
  skeleton: z
    .boolean()
    .default(false)
    .describe("take every edge of the graph as undirected, whichever way it is written"),
};

export const orientOptionsShape = z.object(discoverOptionsShape).omit(ONLY_FOR_DISCOVER).extend(ONLY_FOR_ORIENT).shape;
export const orientOptions = discoverOptions.omit(ONLY_FOR_DISCOVER).extend(ONLY_FOR_ORIENT);

export const rankOptionsShape = {
  limit: z.int().min(1).optional().describe("the most pairs to list (default: up to 100 causes of each variable)"),
  regulators: knowledgeOptionsShape.regulators,
  forbid: knowledgeOptionsShape.forbid,
  ...factorOptionsShape,
  seed: directionOptionsShape.seed,
  workers: runOptionsShape.workers,
  checkpoint: runOptionsShape.checkpoint,
  redis: runOptionsShape.redis,
  timeLimit: runOptionsShape.timeLimit.describe("seconds after which to stop, with the ranking so far"),
  ...conditionOptionsShape,
  ...prepareOptionsShape,
};

export const rankOptions = z.strictObject({
  ...rankOptionsShape,
  signal: discoverOptions.shape.signal,
  /** Aborting it ends the run with the ranking so far, as the time limit does. */
  stop: discoverOptions.shape.stop,
  /** Hears of what was read, of notices and of progress, as a subscriber of `discover$` would. */
  onEvent: callback<(event: DiscoveryEvent) => void>().optional(),
});

export type RankOptions = z.input<typeof rankOptions>;

export const workerOptionsShape = {
  redis: redis.describe("URL of the Redis server to take tasks from"),
  workers: workers.describe("threads that compute (default: one for each core)"),
};

export const workerOptions = z.strictObject({
  ...workerOptionsShape,
  /** Hears of runs joined and left, and of trouble with Redis. */
  log: callback<(message: string) => void>().optional(),
});

export type DiscoverOptions = z.input<typeof discoverOptions>;
export type OrientOptions = z.input<typeof orientOptions>;
export type WorkerOptions = z.input<typeof workerOptions>;

/** The options with their defaults filled in. */
export type Settings = z.output<typeof discoverOptions>;
export type TaskSettings = z.output<z.ZodObject<typeof taskSettingsShape>>;

/** The settings that `shape` has, without the ones left out. */
export function settingsIn<Shape extends object, From extends object>(
  shape: Shape,
  settings: From,
): Pick<From, keyof Shape & keyof From> {
  const entries = Object.entries(settings).filter(([name, value]) => name in shape && value !== undefined);
  return Object.fromEntries(entries) as Pick<From, keyof Shape & keyof From>;
}

/** What a result records: plain JSON, in name order, that repeats the run when it is passed back as options. */
export function repeatableOptions({
  knowledge,
  signal,
  stop,
  onProgress,
  ...settings
}: Settings): Record<string, unknown> {
  const entries = Object.entries(settings).filter(([name]) => !(name in runOptionsShape));
  const sorted = Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.parse(JSON.stringify(sorted, (_, value) => (typeof value === "function" ? "custom" : value)));
}

export function taskSettingsOf(settings: Settings): TaskSettings {
  // Tasks still have a use for a test of ours when the caller's own decides the links.
  return {
    ...settingsIn(taskSettingsShape, settings),
    test: typeof settings.test === "function" ? "kernel" : settings.test,
  };
}

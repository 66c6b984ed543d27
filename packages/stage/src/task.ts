import type { Dataset } from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import { ModelColumns } from "@causeflow/mechanisms";
import * as z from "zod";
import type { Workload } from "./executor.js";
import type { TaskSettings } from "./options.js";
import type { State } from "./stage.js";

/** One thread's view of one data set. Its caches hold only what would be computed the same again. */
export class Workbench {
  readonly dataset: Dataset;
  readonly settings: TaskSettings;
  readonly features: FeatureStore;
  readonly models: ModelColumns;
  private readonly kept = new Map<unknown, unknown>();

  constructor(
    { dataset, settings }: Workload,
    /** To await within a long task. It rejects to give the task up. */
    readonly pause: () => Promise<void>,
    /** Takes a state through all the stages, in this thread. */
    readonly runWhole: (start: State) => Promise<State>,
  ) {
    [this.dataset, this.settings] = [dataset, settings];
    this.features = new FeatureStore(dataset);
    this.models = new ModelColumns(this.features);
  }

  /** What `make` gives for this data set, made once. */
  once<Value>(make: (bench: Workbench) => Value): Value {
    if (!this.kept.has(make)) this.kept.set(make, make(this));
    return this.kept.get(make) as Value;
  }
}

/** A kind of small work over one data set. Its input and its answer are plain JSON, in which NaN does not survive. */
export interface TaskKind<Input extends object = never, Output = unknown> {
  name: string;
  /** Checks an input that has come from another machine. */
  input: z.ZodType;
  run(input: Input, bench: Workbench): Output | Promise<Output>;
}

export function taskKind<Shape extends z.ZodRawShape, Output>(
  name: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, bench: Workbench) => Output | Promise<Output>,
): TaskKind<z.output<z.ZodObject<Shape>>, Output> {
  return { name, input: z.strictObject(shape), run };
}

/** Variables go by index. */
export const variable = z.int().nonnegative();
export const variables = z.array(variable).readonly();

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

import { InputError } from "@causeflow/core";
import { MAX_KCI_ROWS } from "@causeflow/independence";
import { MAX_FIT_ROWS } from "@causeflow/mechanisms";
import type { Machine, Settings, Staffing, State } from "@causeflow/stage";
import { SUBSAMPLE_SHARE } from "./resampling/rows.js";

/** Costs on one core, between those of simulated graphs with about an edge for each variable and those of dense ones. */
const COST = {
  /** The marginal test of every pair. */
  secondsPerPairRow: 1e-8,
  /** The conditional tests around a variable, and its fits, whose rows are bounded. */
  secondsPerVariableRow: 1.5e-6,
  secondsPerFittedRow: 4e-6,
  /** The part of directing and refining at a variable that does not grow with the rows. */
  secondsPerVariable: 0.007,
  /** A categorical variable's tests and fits only count its cells. */
  categoricalShare: 0.05,
  /** A series' own past and its volatility, and each lag of the others. */
  secondsPerSeriesRow: 1.5e-5,
  secondsPerLagRow: 5e-6,
  /** Drawing one hidden factor twice, and giving it to every test and fit. */
  secondsPerFactorCell: 4e-6,
  /** A variable's edges under the `paper` preset or another method than the default. */
  secondsPerVariableByPairs: 0.12,
  /** One exact KCI test, and how many of them have something given. */
  secondsPerRowCubed: 1e-9,
  exactTestsPerVariable: 6,
  /** Node and our modules. */
  bytesPerThread: 120e6,
  /** The table, the data set and its shared copy. */
  bytesPerCell: 40,
  /** A thread's caches of features, and their bound. */
  bytesPerThreadCell: 64,
  cacheBytesPerThread: 200e6,
  /** A search's links, separating sets and fits. */
  bytesPerVariable: 60e3,
  /** The rows x rows matrices of one exact KCI test. */
  bytesPerRowSquared: 48,
};

/** About how many variables `around` keeps, and how many lags `auto` costs. */
const NEIGHBOURHOOD = 60;
const AUTO_LAGS = 4;

/** Starting a thread and warming it up costs about this much, so by default each must have that much to do. */
const THREAD_START_SECONDS = 0.3;
/** A run that looks shorter than this is left to the calling thread, until it has lasted this long. */
const SOLO_SECONDS = 2 * THREAD_START_SECONDS;
/** A longer run can have tasks that take seconds, so its calling thread stays free to hear a stop. */
const LONG_RUN_SECONDS = 10;
/** Threads that may join a run that looked short, in case it proves dense. */
const MIN_THREADS_ON_CALL = 4;

export interface Shape {
  rows: number;
  variables: number;
  /** How many of them are categorical, and how many may be causes. */
  categorical?: number;
  causes?: number;
  dated?: boolean;
  factors?: number;
}

export function shapeOf({ dataset, knowledge, attributes }: State): Shape {
  return {
    rows: dataset.rows,
    variables: dataset.variables.length,
    categorical: dataset.variables.filter(({ kind }) => kind === "categorical").length,
    causes: knowledge.causes?.length,
    dated: Boolean(dataset.design?.step),
    factors: attributes.factors?.length,
  };
}

export interface Estimate extends Staffing {
  /** On one core. */
  cpuSeconds: number;
  bytes: number;
}

function searchSeconds(shape: Shape, { test, stopAfter, method, preset, lags, around }: Settings): number {
  const { rows, variables: all, categorical = 0, causes = all, dated, factors = 0 } = shape;
  const variables = around ? Math.min(all, NEIGHBOURHOOD) : all;
  const pairs = around ? all : causes * (all - (causes + 1) / 2);
  const weighed = variables * (1 - ((1 - COST.categoricalShare) * categorical) / all);
  const past = dated ? COST.secondsPerSeriesRow + COST.secondsPerLagRow * (lags === "auto" ? AUTO_LAGS : lags) : 0;
  const testing =
    test === "kci"
      ? COST.secondsPerRowCubed * rows ** 3 * (pairs + COST.exactTestsPerVariable * variables)
      : rows * (COST.secondsPerPairRow * pairs + COST.secondsPerVariableRow * weighed) +
        Math.min(rows, MAX_FIT_ROWS) * COST.secondsPerFittedRow * weighed;
  const accounting = rows * variables * (past + COST.secondsPerFactorCell * factors);
  const directing =
    method === "carefl-h" && preset === "robust" ? COST.secondsPerVariable : COST.secondsPerVariableByPairs;
  return accounting + testing + (stopAfter ? 0 : directing * variables);
}

function peakBytes({ rows, variables }: Shape, { test, resamples = 0 }: Settings, threads: number): number {
  const cells = rows * variables;
  const search = COST.bytesPerVariable * variables;
  const caches = Math.min(COST.bytesPerThreadCell * cells, COST.cacheBytesPerThread);
  const thread = COST.bytesPerThread + caches + (test === "kci" ? COST.bytesPerRowSquared * rows ** 2 : 0);
  // Each thread that takes a subsample runs a search of its own.
  return COST.bytesPerCell * cells + search * (1 + Math.min(resamples, threads)) + thread * threads;
}

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** What a run will cost and how many threads it gets. Throws if it cannot fit in the machine's memory. */
export function estimateRun(shape: Shape, settings: Settings, machine: Machine): Estimate {
  if (settings.test === "kci" && shape.rows > MAX_KCI_ROWS) {
    throw new InputError(`Exact KCI takes at most ${MAX_KCI_ROWS} rows, not ${shape.rows}. Use --test kernel.`);
  }
  const subsample = { ...shape, rows: SUBSAMPLE_SHARE * shape.rows };
  const cpuSeconds = searchSeconds(shape, settings) + (settings.resamples ?? 0) * searchSeconds(subsample, settings);
  const bytesOn = (threads: number): number => peakBytes(shape, settings, threads);
  const asked = settings.redis === undefined ? settings.workers : 1;
  const useful = Math.max(MIN_THREADS_ON_CALL, Math.floor(cpuSeconds / THREAD_START_SECONDS));
  let fitting = asked ?? Math.min(machine.cores, useful);
  while (fitting > 0 && bytesOn(fitting) > machine.bytes) fitting--;

  if (fitting < (asked ?? 1)) {
    const remedy =
      fitting > 0 ? `Use --workers ${fitting}.` : "Choose fewer variables, with --columns or --top-variance.";
    throw new InputError(
      `${shape.rows} samples x ${shape.variables} variables need about ${gigabytes(bytesOn(asked ?? 1))} of memory, ` +
        `and this machine has ${gigabytes(machine.bytes)}. ${remedy}`,
    );
  }
  const looksShort = asked === undefined && cpuSeconds < SOLO_SECONDS;
  return {
    cpuSeconds,
    bytes: bytesOn(fitting),
    workers: fitting,
    callerComputes: fitting === 1 || cpuSeconds < LONG_RUN_SECONDS,
    soloMs: looksShort ? 1000 * SOLO_SECONDS : 0,
  };
}

import type { NoticeCode } from "@causeflow/core";
import { InputError, MIN_ROWS, type Notice, nextTurn, parseOptions } from "@causeflow/core";
import { completeRows, type NumberColumn } from "@causeflow/mechanisms";
import { createRandom, deriveSeed, mean, type Random } from "@causeflow/numerics";
import type { Clustering } from "./clustering.js";
import { type MechanismOptions, type MechanismSettings, mechanismOptions } from "./options.js";
import { clusterByTheta, PAPER_ROWS } from "./paper/preset.js";
import { canonicalPoints, FARTHEST, type Points } from "./points.js";
import { clusterByMixture, countMechanisms } from "./robust/preset.js";

export interface Mechanism {
  /** How many rows have this mechanism's label. */
  rows: number;
  /** Its fitted curve in the caller's units, over the causes of those rows, ascending. */
  curve: { cause: number[]; effect: number[] };
}

export interface MechanismClusters {
  /** Each row's mechanism, in the caller's order: from 0 for the lowest curve. A row with a missing cell gets -1. */
  labels: number[];
  /** The probability of each row's label, near 0 for an outlier. Null for a missing cell, and in the paper preset. */
  probabilities: (number | null)[];
  /** The number of mechanisms. */
  clusters: number;
  /** By label. */
  mechanisms: Mechanism[];
  /** The complete rows, and how many of them the curves were fitted to. */
  rows: number;
  rowsUsed: number;
  notices: Notice[];
}

/** Beyond this many rows, the curves' error is small beside the noise. */
const ROBUST_ROWS = 2000;
/** The fewest rows to each mechanism that place a curve. */
const ROWS_PER_CLUSTER = 5;
const CURVE_POINTS = 100;

function checkColumns(columns: Float64Array[], clusters = 1): void {
  const rows = columns[0].length;
  if (rows < MIN_ROWS) {
    throw new InputError(`Too few rows: ${rows} have both cause and effect, and mechanisms need ${MIN_ROWS} or more.`);
  }
  if (rows < ROWS_PER_CLUSTER * clusters) {
    throw new InputError(
      `${clusters} mechanisms need ${ROWS_PER_CLUSTER * clusters} complete rows, and there are ${rows}. Lower --clusters.`,
    );
  }
  ["cause", "effect"].forEach((role, at) => {
    const [first] = columns[at];
    if (columns[at].every((value) => value === first)) {
      throw new InputError(`The ${role} is ${first} in every complete row: a constant has no mechanisms.`);
    }
  });
}

/** Lets an abort arrive. The fit between two such pauses takes a bounded time, whatever the rows. */
async function heed(signal: AbortSignal | undefined): Promise<void> {
  await nextTurn();
  signal?.throwIfAborted();
}

function cluster({ x, y }: Points, { preset, clusters, seed }: MechanismSettings): Clustering {
  const random = (): Random => createRandom(deriveSeed(seed, "mixture"));
  if (preset === "robust") return clusterByMixture(x, y, clusters, random());
  // The poster has no rule for the number of mechanisms.
  return clusterByTheta(x, y, clusters ?? countMechanisms(x, y, random()), random());
}

/** The preset's labels that some row has, from the lowest curve to the highest. */
function orderLabels({ x, y }: Points, { labels, curvesAt }: Clustering): number[] {
  const heights = curvesAt(x.values.subarray(0, CURVE_POINTS)).map((curve) => y.unit * mean(curve));
  return [...new Set(labels)].sort((a, b) => heights[a] - heights[b]);
}

function describeMechanism({ x, y }: Points, { labels, curvesAt }: Clustering, label: number): Mechanism {
  const own = x.values.filter((_, row) => labels[row] === label).sort();
  const tame = own.filter((cause) => Math.abs(cause) < FARTHEST);
  const causes = tame.length > 0 ? tame : own;
  if (x.unit < 0) causes.reverse();
  const [start, end] = [causes[0], causes[causes.length - 1]].map(Math.asinh);
  // Even near the middle, and sparse in a long tail.
  const grid = new Float64Array(CURVE_POINTS).map((_, at) =>
    Math.sinh(start + ((end - start) * at) / (CURVE_POINTS - 1)),
  );
  return {
    rows: own.length,
    curve: {
      cause: Array.from(grid, (value) => x.center + x.unit * value),
      effect: Array.from(curvesAt(grid)[label], (value) => y.center + y.unit * value),
    },
  };
}

function listNotices(
  { labels, rows, rowsUsed, clusters }: Omit<MechanismClusters, "notices">,
  asked = clusters,
): Notice[] {
  const candidates: [applies: boolean, code: NoticeCode, message: string][] = [
    [
      rows < labels.length,
      "missing-rows",
      `Rows with a missing value have the label -1: ${labels.length - rows} of ${labels.length}.`,
    ],
    [
      rowsUsed < rows,
      "subsampled",
      `The curves were fitted to a random ${rowsUsed} of the ${rows} rows, and then labelled them all.`,
    ],
    [clusters < asked, "fewer-clusters", `Only ${clusters} of the ${asked} mechanisms asked for won any row.`],
  ];
  return candidates.filter(([applies]) => applies).map(([, code, message]) => ({ code, message, columns: [] }));
}

/**
 * Groups rows by the mechanism that turns their cause into their effect, where each mechanism is a smooth curve
 * plus noise. Neither the order of the rows nor the columns' units change the result.
 */
export async function clusterMechanisms(
  cause: NumberColumn,
  effect: NumberColumn,
  options?: MechanismOptions,
): Promise<MechanismClusters> {
  const settings = parseOptions(mechanismOptions, options);
  const { columns, kept } = completeRows([
    ["cause", cause],
    ["effect", effect],
  ]);
  checkColumns(columns, settings.clusters);
  const points = canonicalPoints(columns[0], columns[1], ROBUST_ROWS, settings.seed);
  await heed(settings.signal);
  const clustering = cluster(points, settings);
  await heed(settings.signal);
  const ordered = orderLabels(points, clustering);
  const labels = new Array<number>(cause.length).fill(-1);
  const probabilities = new Array<number | null>(cause.length).fill(null);
  points.order.forEach((row, at) => {
    labels[kept[row]] = ordered.indexOf(clustering.labels[at]);
    probabilities[kept[row]] = clustering.probabilities?.[at] ?? null;
  });
  const result = {
    labels,
    probabilities,
    clusters: ordered.length,
    mechanisms: ordered.map((label) => describeMechanism(points, clustering, label)),
    rows: kept.length,
    rowsUsed: Math.min(kept.length, settings.preset === "paper" ? PAPER_ROWS : ROBUST_ROWS),
  };
  return { ...result, notices: listNotices(result, settings.clusters) };
}

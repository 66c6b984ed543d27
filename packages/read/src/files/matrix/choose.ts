// Chooses the genes to keep, as preparing the dense table would.
import { counted, grouped, type Notice } from "@causeflow/core";
import { refuseDense } from "../../limits.js";
import type { ReadSettings } from "../options.js";
import type { Watch } from "../watch.js";
import { affinities, overdispersions, type Scale, type Survey, survey, type View, variances } from "./passes.js";

/** A neighbourhood is looked for among all genes up to this many values (160 MB), and else among as many as fit. */
const NEIGHBOURHOOD_VALUES = 2e7;
const MIN_NEIGHBOURS = 200;
const MILLION = 1e6;

/** Positions among the matrix's genes. */
export interface Wishes {
  /** What `columns` and `exclude` leave. */
  candidates: number[];
  /** Kept whatever they score. */
  pinned: number[];
  /** Candidates that `topVariance` keeps as well. */
  spared: ReadonlySet<number>;
  foci: number[];
  regulators: ReadonlySet<number>;
}

/** The `--transform` that is for all columns. */
export function sharedTransform({ transform }: ReadSettings): string {
  const kinds = [transform].flat().filter((kind) => typeof kind === "string" && !kind.includes("="));
  return `${kinds.at(-1) ?? "auto"}`;
}

function scaleOf(transform: string, { depth, hasZeros }: Survey): Scale {
  if (transform === "log") return (value) => Math.log2(value + (hasZeros ? 1 : 0));
  if (transform === "cpm") return (value, row) => (value / depth[row]) * MILLION;
  return transform === "log-cpm" ? (value, row) => Math.log2((value / depth[row]) * MILLION + 1) : (value) => value;
}

/** Those that tie with the last stay too, so that their order in the file decides nothing. */
function best(genes: readonly number[], scores: Float64Array, count: number): number[] {
  const ranked = genes.toSorted((a, b) => scores[b] - scores[a]);
  const least = scores[ranked[count - 1]];
  return ranked.filter((gene, rank) => rank < count || (least > 0 && scores[gene] === least));
}

async function mostVariable(
  view: View,
  genes: number[],
  count: number,
  transform: string,
  watch: Watch,
): Promise<number[]> {
  const surveyed = await survey(view, [], watch.part(0, 0.5));
  const scores =
    surveyed.isCounts && transform !== "none"
      ? await overdispersions(view, surveyed, watch.part(0.5, 1))
      : await variances(view, scaleOf(transform, surveyed), watch.part(0.5, 1));
  return best(genes, scores, count);
}

async function nearest(view: View, wishes: Wishes, count: number, watch: Watch): Promise<number[]> {
  const { candidates, foci, regulators } = wishes;
  const scores = await affinities(view, await survey(view, foci, watch.part(0, 0.5)), watch.part(0.5, 1));
  // A gene's causes must not be crowded out by the many genes that share them.
  const causes = best(
    candidates.filter((gene) => regulators.has(gene)),
    scores,
    count >> 1,
  );
  const others = new Set(candidates);
  for (const gene of causes) others.delete(gene);
  return [...causes, ...best([...others], scores, count - causes.length)];
}

/** The genes to keep, in the file's order. */
export async function chooseGenes(
  view: View,
  wishes: Wishes,
  settings: ReadSettings,
  watch: Watch,
  notices: Notice[],
): Promise<number[]> {
  const { candidates, pinned, foci, spared } = wishes;
  const { topVariance } = settings;
  const room = Math.max(MIN_NEIGHBOURS, Math.floor(NEIGHBOURHOOD_VALUES / view.rows));
  const count = topVariance ?? (foci.length > 0 ? room : candidates.length);
  refuseDense(view.rows, Math.min(count, candidates.length));
  let chosen = candidates;
  if (count < candidates.length) {
    chosen = topVariance
      ? await mostVariable(view, candidates, count, sharedTransform(settings), watch)
      : await nearest(view, wishes, count, watch);
    const kept = `Kept the ${grouped(count)} of ${counted(candidates.length, "gene")} that`;
    notices.push(
      topVariance
        ? { code: "top-variance", message: `${kept} vary most.`, columns: [] }
        : { code: "screened", message: `${kept} go most closely with those of --around.`, columns: [] },
    );
  }
  const named = topVariance ? candidates.filter((gene) => spared.has(gene)) : [];
  return [...new Set([...chosen, ...named, ...pinned, ...foci])].sort((a, b) => a - b);
}

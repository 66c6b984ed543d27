import { type Arrow, ascending, type Pdag, Propagator, pairKey, reachable, type Skeleton } from "@causeflow/pc";
import { combineLogOdds, confidenceFrom, doubtAbout, logOddsOfStructure } from "./confidence.js";
import { basisOfTest } from "./direct-edges.js";
import { type Contest, holdContests } from "./edge-scorer.js";
import type { Fits } from "./fits.js";

/** An arrow, the other parents of its ends, and those of them that would not close a cycle were it reversed. */
interface Neighbourhood {
  source: number;
  target: number;
  ofSource: number[];
  ofTarget: number[];
  upstream: number[];
}

function neighbourhoods(size: number, arrows: readonly Arrow[]): Neighbourhood[] {
  const [parents, children] = [0, 1].map(() => Array.from({ length: size }, (): number[] => []));
  for (const [source, target] of arrows) {
    parents[target].push(source);
    children[source].push(target);
  }
  return arrows.map(([source, target]) => {
    const ofTarget = ascending(parents[target].filter((parent) => parent !== source));
    const below = ofTarget.length > 0 ? reachable(children, source) : new Set();
    return {
      source,
      target,
      ofSource: ascending(parents[source]),
      ofTarget,
      upstream: ofTarget.filter((parent) => !below.has(parent)),
    };
  });
}

async function doubtAboutGraph(around: Neighbourhood[], fits: Fits): Promise<number> {
  const families = new Map(around.map(({ source, target, ofTarget }) => [target, ascending([...ofTarget, source])]));
  const questions = [...families].flatMap((family) => fits.onSharedRows([family]));
  await fits.load(questions);
  return doubtAbout(questions.map((question) => fits.get(question)));
}

/** For each arrow, the log odds that the graph beats the best one with that arrow alone reversed. */
async function logOddsInPlace(around: Neighbourhood[], contests: Contest[], fits: Fits): Promise<number[]> {
  const rivals = around.map(({ source, target, ofSource, ofTarget, upstream }) =>
    fits.onSharedRows([
      [source, ofSource],
      [target, ascending([...ofTarget, source])],
      [source, ascending(new Set([...ofSource, ...upstream, target]))],
      [target, ascending(new Set([...ofSource, ...ofTarget]))],
    ]),
  );
  await fits.load(rivals.flat());
  return rivals.map((questions, index) => {
    const [source, target, reversedSource, reversedTarget] = questions.map((question) => fits.get(question));
    const lead = source.gain + target.gain - reversedSource.gain - reversedTarget.gain;
    const contest = contests[index];
    const structure = logOddsOfStructure(Math.min(lead - contest.lead, lead), source.misfit + target.misfit);
    return combineLogOdds(structure, Math.max(0, contest.logOdds));
  });
}

/**
 * Directs `graph`, as far as there are reasons, the way of the refined `arrows`. An arrow takes its best reason: its own
 * direction test (if `withTests`), a collider, or propagation from surer arrows.
 */
export async function justifyArrows(
  graph: Pdag,
  skeleton: Skeleton,
  arrows: readonly Arrow[],
  fits: Fits,
  withTests: boolean,
): Promise<Propagator> {
  const around = neighbourhoods(skeleton.size, arrows);
  const contests = await holdContests(
    fits,
    around.map(({ source, target, ofSource, upstream }) => ({
      x: source,
      y: target,
      parentsOfX: ofSource,
      parentsOfY: upstream,
    })),
    await doubtAboutGraph(around, fits),
  );
  const inPlace = await logOddsInPlace(around, contests, fits);
  const indexOf = new Map(arrows.map(([source, target], index) => [pairKey(source, target), index]));
  const holds = (source: number, target: number): number => {
    const index = indexOf.get(pairKey(source, target));
    return index !== undefined && arrows[index][0] === source ? confidenceFrom(inPlace[index]) : 0;
  };
  const nonCollider = (x: number, middle: number, y: number): number =>
    x === y || skeleton.linkOf(x, y) ? 0 : Math.max(holds(middle, x), holds(middle, y));
  const propagator = new Propagator(graph, nonCollider, (source, target) => !withTests || holds(source, target) > 0);

  for (const [index, { source, target, ofTarget }] of around.entries()) {
    if (ofTarget.some((parent) => !skeleton.linkOf(parent, source))) {
      propagator.offer({ source, target, basis: "collider", confidence: holds(source, target) });
    }
    const { logOdds } = contests[index];
    if (withTests)
      propagator.offer({ source, target, basis: basisOfTest(logOdds), confidence: confidenceFrom(logOdds) });
  }
  propagator.examine(skeleton.neighbours.keys());
  propagator.settle();
  return propagator;
}

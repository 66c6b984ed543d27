// The nearest rival of a graph: one arrow reversed, with each of its ends free to take the other's parents.
import { type Arrow, ascending, pathsIn, relativesOf } from "@causeflow/graph";
import { type Fits, MAX_PARENTS } from "@causeflow/mechanisms";

/** An arrow, the other parents of its ends, and those of them that would not close a cycle were it reversed. */
export interface Neighbourhood {
  source: number;
  target: number;
  ofSource: number[];
  ofTarget: number[];
  upstream: number[];
}

export function neighbourhoods(size: number, arrows: readonly Arrow[]): Neighbourhood[] {
  const { parents } = relativesOf(size, arrows);
  const leads = pathsIn(parents);
  return arrows.map(([source, target]) => {
    const ofTarget = ascending(parents[target].filter((parent) => parent !== source)).slice(0, MAX_PARENTS);
    return {
      source,
      target,
      ofSource: ascending(parents[source]).slice(0, MAX_PARENTS),
      ofTarget,
      upstream: ofTarget.filter((parent) => !leads(source, parent)),
    };
  });
}

export interface Reversal {
  /** In nats, how far the graph is ahead of its rival. */
  lead: number;
  /** Of the two models that the rival would replace. */
  misfit: number;
  rows: number;
  /** The arrows into the two ends that the rival uses. */
  arrows: Arrow[];
}

export async function weighReversals(around: readonly Neighbourhood[], fits: Fits): Promise<Reversal[]> {
  const rivals = around.map(({ source, target, ofSource, ofTarget, upstream }) =>
    fits.onSharedRows([
      [source, ofSource],
      [source, ascending(new Set([...ofSource, ...upstream, target]))],
      [target, ascending([...ofTarget, source])],
      [target, ascending(new Set([...ofSource, ...ofTarget]))],
    ]),
  );
  await fits.load(rivals.flat());
  return rivals.map((questions) => {
    const [source, target] = [fits.get(questions[0]), fits.get(questions[2])];
    const arrows = [questions[1], questions[3]].flatMap((question) =>
      fits.get(question).parents.map((parent): Arrow => [parent, question.child]),
    );
    return { lead: -fits.gainOf(questions), misfit: source.misfit + target.misfit, rows: target.rows, arrows };
  });
}

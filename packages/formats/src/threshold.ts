import { FORMAT_VERSION, InputError, type Separation } from "@causeflow/core";
import { emptyGraph } from "@causeflow/graph";
import { type AnyGraph, edgesOf } from "./edges.js";
import { feedbackOf } from "./findings.js";

/** A copy without the arrows that are less likely than `least`. A result records each, as `discover` does. */
export function withLikelyArrows(graph: AnyGraph, least: number): AnyGraph {
  const arrows = edgesOf(graph).filter(({ directed }) => directed);
  if (least > 0 && arrows.length > 0 && arrows.every(({ probability }) => probability === undefined)) {
    throw new InputError("This graph's arrows have no probabilities to choose by. Run discover on its table again.");
  }
  const isUnlikely = ({ probability = 1 }: { probability?: number }): boolean => probability < least;
  const unlikely = arrows.filter(isUnlikely);
  const whole = graph.export();
  const kept = emptyGraph(whole.options).import({ ...whole, attributes: { ...whole.attributes } });
  for (const { key } of unlikely) kept.dropEdge(key);
  const feedback = feedbackOf(graph);
  if (feedback.length > 0)
    kept.setAttribute(
      "feedback",
      feedback.filter((arrow) => !isUnlikely(arrow)),
    );
  const { formatVersion, options, separations } = graph.getAttributes();
  if (formatVersion !== FORMAT_VERSION) return kept;
  const leftOut = [...unlikely, ...feedback.filter(isUnlikely)].map(
    ({ source, target, pValue, probability }): Separation => ({
      pair: source < target ? [source, target] : [target, source],
      given: [],
      pValue: pValue ?? 0,
      stage: "threshold",
      probability,
    }),
  );
  return kept.mergeAttributes({
    options: { ...options, minProbability: Math.max(least, options.minProbability ?? 0) },
    separations: [...separations, ...leftOut],
  });
}

export function thresholdLine(graph: AnyGraph): string | false {
  const least: unknown = graph.getAttribute("options")?.minProbability;
  return typeof least === "number" && least > 0 && `Arrows with a probability under ${least} are left out.`;
}

import * as z from "zod";
import type { Doubt } from "../doubts.js";
import { DOUBTS } from "../doubts.js";
import type { Spelt } from "./fields.js";
import { count, original, pair, share } from "./fields.js";

const BASES = [
  "knowledge",
  "time",
  "instrument",
  "intervention",
  "collider",
  "propagation",
  "direction-test",
  "refinement",
  "tie-break",
] as const;

/** Why an arrow points the way it does. */
export type Basis = (typeof BASES)[number];

/** How likely an arrow must be, link and direction together, to count as decided. */
export const DECIDED_CONFIDENCE = 0.9;

const linkEvidence = {
  pValue: share.nullable().describe("The largest p-value that the link survived; null if it was not tested"),
  strength: share.nullable().describe("On the scale of a partial correlation; null if it was not measured"),
  rows: count.describe("Rows used for this link"),
  condition: z.string().optional().describe("The experimental condition that gave the evidence"),
};

export const edgeAttributesSchema = z.looseObject({
  basis: z.enum(BASES).optional().describe("Why the arrow points this way; absent on an undirected edge"),
  probability: share
    .optional()
    .describe("The chance that this arrow is real and points this way; absent on an undirected edge"),
  linkProbability: share.optional().describe("The chance that the two are directly linked, either way"),
  confidence: z.number().min(0.5).max(1).describe("How often such a direction proves right, if the link is real"),
  decided: z.boolean().describe("True where the probability is 0.9 or more"),
  doubts: z
    .array(z.enum(Object.keys(DOUBTS) as Doubt[]))
    .optional()
    .describe("What counts most against an arrow that is not decided"),
  ...linkEvidence,
  test: z
    .looseObject({
      method: z.string(),
      flow: z.enum(["spline", "network", "mixture"]).optional(),
      dependence: z
        .looseObject({ forward: z.number(), backward: z.number() })
        .optional()
        .describe("How much the noise depends on the cause, as normalized HSIC: along the arrow, and against it"),
    })
    .optional()
    .describe("The direction test that ran on this edge, and the kind of model that gave its answer"),
  effect: z
    .looseObject({ slope: z.number(), low: z.number(), high: z.number() })
    .optional()
    .describe("The effect's mean change for one unit of the cause, other parents held, with its 95% interval"),
  actsOn: z.enum(["mean", "spread", "both"]).optional().describe("What the cause changes in the effect"),
  provisional: z.boolean().optional().describe("True where a stopped search had not finished testing the link"),
  stability: z
    .looseObject({
      link: share.describe("The share of resamples with this link"),
      direction: share.describe("The share of those with this direction"),
    })
    .optional(),
  period: z
    .looseObject({
      holds: z.enum(["throughout", "in-part"]),
      from: z.string().optional().describe("Where the part begins: a date, or a row's number"),
      to: z.string().optional(),
    })
    .optional()
    .describe("After resampling rows in time: whether the link holds all through the period"),
  original,
});

export const confoundedSchema = z.looseObject({
  pair,
  probability: share.optional().describe("The chance that a hidden cause acts on both"),
  ...linkEvidence,
  stability: edgeAttributesSchema.shape.stability,
});

export const feedbackSchema = edgeAttributesSchema.extend({ source: z.string(), target: z.string() });

export type EdgeAttributes = Spelt<z.output<typeof edgeAttributesSchema>>;
/** An arrow that closes a loop. */
export type Feedback = Spelt<z.output<typeof feedbackSchema>>;

// The result format, defined once: its types are inferred from here, and `npm run schema` writes result.schema.json.

import type { DirectedGraph } from "graphology";
import type { AbstractGraph } from "graphology-types";
import * as z from "zod";
import type { NoticeCode } from "./notices/catalogue.js";
import { conditionsShape } from "./result/conditions.js";
import type { EdgeAttributes } from "./result/edge.js";
import { confoundedSchema, edgeAttributesSchema, feedbackSchema } from "./result/edge.js";
import type { Drawn, Spelt, Titled } from "./result/fields.js";
import { count, names, original, pair, share } from "./result/fields.js";
import { hiddenShape } from "./result/hidden.js";
import type { NodeAttributes } from "./result/node.js";
import { nodeAttributesSchema } from "./result/node.js";
import { readingShape } from "./result/reading.js";

export const FORMAT_VERSION = 1;

const separation = z.looseObject({
  pair,
  given: names.describe("The separating set"),
  pValue: share,
  stage: z.enum(["skeleton", "refinement", "verdict", "threshold"]),
  probability: share.optional().describe("Of the likelier arrow, where the verdict or minProbability left a link out"),
});

const notice = z.looseObject({
  // A stored result may have the codes of another release.
  code: (z.string() as z.ZodType<NoticeCode>).describe("Stable and kebab-case, for programs"),
  message: z.string(),
  columns: names,
  grave: z.boolean().optional().describe("True where it puts findings in doubt, and should be read first"),
});

export const graphAttributesSchema = z.looseObject({
  formatVersion: z.literal(FORMAT_VERSION),
  kind: z.enum(["dag", "cpdag"]),
  separations: z.array(separation).describe("Each pair that a non-empty set, or refinement, parted"),
  linked: z.array(pair).optional().describe("The pairs that the search left linked, by which a later edit can be told"),
  notices: z.array(notice).describe("All that was changed, set aside or is doubtful"),
  complete: z.boolean().describe("False if the search was stopped before it finished"),
  options: z.looseObject({}).describe("All that is needed to repeat the run"),
  rows: count.describe("Rows analysed"),
  ...hiddenShape,
  confounded: z
    .array(confoundedSchema)
    .optional()
    .describe("The pairs that a hidden cause acts on, with an edge or without"),
  feedback: z.array(feedbackSchema).optional().describe("The arrows that close loops, and so are no edges"),
  ...conditionsShape,
  ...readingShape,
  stoppedIn: z.string().optional().describe("The stage that an incomplete search had reached"),
  unstable: z
    .array(z.looseObject({ pair, link: share }))
    .optional()
    .describe("The links that minStability dropped"),
  linksGiven: z.boolean().optional().describe("True where the links came from a caller's graph"),
  original,
});

export const resultSchema = z
  .looseObject({
    options: z.looseObject({ type: z.enum(["directed", "mixed"]) }).describe("graphology's own options"),
    attributes: graphAttributesSchema,
    nodes: z.array(
      z.looseObject({ key: z.string().describe("A column's name"), attributes: nodeAttributesSchema.optional() }),
    ),
    edges: z.array(
      z.looseObject({
        key: z.string().optional(),
        source: z.string(),
        target: z.string(),
        undirected: z.boolean().optional().describe("True on the open edges of a CPDAG"),
        attributes: edgeAttributesSchema,
      }),
    ),
  })
  .meta({
    title: "causeflow result",
    description:
      "A serialized graphology graph. Later releases may add attributes; readers keep those they don't know.",
  });

/** Something that was changed, set aside or is doubtful. */
export type Notice = Spelt<z.output<typeof notice>>;
/** Why two variables that look related are not linked. */
export type Separation = Spelt<z.output<typeof separation>>;
export type GraphAttributes = Spelt<z.output<typeof graphAttributesSchema>>;

export type CausalDag = DirectedGraph<NodeAttributes & Drawn, EdgeAttributes & Drawn, GraphAttributes & Titled>;

/** A DAG, or a CPDAG (a mixed graph). */
export type CausalGraph = AbstractGraph<NodeAttributes & Drawn, EdgeAttributes & Drawn, GraphAttributes & Titled>;

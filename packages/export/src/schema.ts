// The result format. result.schema.json is generated from this file by `npm run schema`.
import { BASES, FORMAT_VERSION } from "@causeflow/core";
import { z } from "zod";

const share = z.number().min(0).max(1);
const count = z.int().min(0);
const pair = z.array(z.string()).length(2);
const original = z
  .unknown()
  .optional()
  .describe("After orient: a caller's own values of attributes that ours displaced");

const separation = z.looseObject({
  pair,
  given: z.array(z.string()).describe("The separating set"),
  pValue: share,
  stage: z.enum(["skeleton", "refinement"]),
});

const notice = z.looseObject({
  code: z.string().describe("Stable and kebab-case, for programs"),
  message: z.string(),
  columns: z.array(z.string()),
});

const graphAttributes = z.looseObject({
  formatVersion: z.literal(FORMAT_VERSION),
  kind: z.enum(["dag", "cpdag"]),
  separations: z.array(separation).describe("Each pair that a non-empty set, or refinement, parted"),
  notices: z.array(notice).describe("All that was changed, set aside or is doubtful"),
  complete: z.boolean().describe("False if the search was stopped before it finished"),
  options: z.looseObject({}).describe("All that is needed to repeat the run"),
  rows: count.describe("Rows analysed"),
  stoppedIn: z.string().optional().describe("The stage that an incomplete search had reached"),
  unstable: z
    .array(z.looseObject({ pair, link: share }))
    .optional()
    .describe("The links that minStability dropped"),
  linksGiven: z.boolean().optional().describe("True where the links came from a caller's graph"),
  original,
});

// A caller's graph may use any of these names for something else, so none has a fixed type.
const nodeAttributes = z.looseObject({
  setAside: z.unknown().optional().describe("True on a constant, a copy or an exact total, which was not analysed"),
  column: z.unknown().optional().describe("The column that a lagged copy was made from"),
  lag: z.unknown().optional().describe("How many rows back a lagged copy is"),
});

const edgeAttributes = z.looseObject({
  basis: z.enum(BASES).optional().describe("Why the arrow points this way; absent on an undirected edge"),
  confidence: z.number().min(0.5).max(1).describe("How often such a direction proves right, if the link is real"),
  decided: z.boolean().describe("False where the data cannot tell the direction"),
  pValue: share.nullable().describe("The largest p-value that the link survived; null if it was not tested"),
  strength: share.nullable().describe("On the scale of a partial correlation; null if it was not measured"),
  rows: count.describe("Rows used for this edge"),
  provisional: z.boolean().optional().describe("True where a stopped search had not finished testing the link"),
  stability: z
    .looseObject({
      link: share.describe("The share of resamples with this link"),
      direction: share.describe("The share of those with this direction"),
    })
    .optional(),
  original,
});

export const resultSchema = z
  .looseObject({
    options: z.looseObject({ type: z.enum(["directed", "mixed"]) }).describe("graphology's own options"),
    attributes: graphAttributes,
    nodes: z.array(
      z.looseObject({ key: z.string().describe("A column's name"), attributes: nodeAttributes.optional() }),
    ),
    edges: z.array(
      z.looseObject({
        key: z.string().optional(),
        source: z.string(),
        target: z.string(),
        undirected: z.boolean().optional().describe("True on the open edges of a CPDAG"),
        attributes: edgeAttributes,
      }),
    ),
  })
  .meta({
    title: "causeflow result",
    description:
      "A serialized graphology graph. Later releases may add attributes; readers keep those they don't know.",
  });

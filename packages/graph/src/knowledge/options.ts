import * as z from "zod";

const names = z.array(z.string().min(1));
const side = z.union([z.string().min(1), names]);

/** "a -> b", or `[from, to]` where each side is a name or a list of names. */
const rule = z.union([z.string(), z.tuple([side, side])]);

const tier = z.union([
  names,
  z.strictObject({ columns: names, forbidWithin: z.boolean().optional(), onlyNext: z.boolean().optional() }),
]);

/** What the caller knows beforehand. In a name that no column has, `*` stands for any text. */
export const knowledgeOptionsShape = {
  require: z.array(rule).optional().describe('an edge that must be present: "a -> b"'),
  forbid: z.array(rule).optional().describe('an edge that must be absent: "a -> b", or "a -- b" for both directions'),
  tiers: z
    .array(tier)
    .optional()
    .describe("groups of columns, earliest first, one --tiers each; no edge points to an earlier group"),
  regulators: names
    .optional()
    .describe("the only columns that may be causes, such as transcription factors; absent ones are skipped"),
  instruments: z.array(rule).optional().describe('"z -> x": z moves x, and reaches everything else only through x'),
  causeOnly: names.optional().describe("columns that can only be causes: no edge points to them"),
};

export type KnowledgeOptions = z.output<z.ZodObject<typeof knowledgeOptionsShape>>;
export type Rule = z.output<typeof rule>;
export type Tier = z.output<typeof tier>;

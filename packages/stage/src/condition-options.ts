import * as z from "zod";

export const conditionOptionsShape = {
  targets: z
    .union([z.string().min(1), z.record(z.string(), z.array(z.string()))])
    .optional()
    .describe("a file of condition,target rows: what each condition acts on directly"),
};

import * as z from "zod";

export const readingShape = {
  reading: z.looseObject({}).optional().describe("The options with which the files were read"),
};

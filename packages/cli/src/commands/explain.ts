import { readGraph } from "@causeflow/causeflow";
import { explain } from "@causeflow/report";
import { toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { EXIT } from "../exit-codes.js";
import { print } from "../terminal.js";

export async function run({ args: [path, a, b], flags }: Invocation): Promise<number> {
  const explanation = explain(await readGraph(path), a, b);
  const { sentence, warnings = [] } = explanation;
  const cautions = warnings
    .filter(({ message }) => !sentence.includes(message))
    .map(({ message }) => `Caution: ${message}`);
  await print(flags.format === "json" ? toJson(explanation) : toText([sentence, ...cautions]));
  return EXIT.done;
}

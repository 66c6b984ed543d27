import type { Variable } from "@causeflow/core";
import { counted } from "@causeflow/core";
import { type Observations, type TestResult, testIndependence, testOptionsShape } from "@causeflow/independence";
import { figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { EXIT } from "../exit-codes.js";
import { pick } from "../flags.js";
import { openTable, takeColumns } from "../input.js";
import { givenShape } from "../options.js";
import { print } from "../terminal.js";

/** The customary level for a single test. It sets the wording only. */
const LEVEL = 0.05;

/** Categories go in as labels, which the test does not take to have an order. */
function toObservations({ kind, values }: Variable): Observations {
  return kind === "categorical" ? Array.from(values, (code) => (Number.isNaN(code) ? null : `${code}`)) : values;
}

function describe(x: string, y: string, given: string[], { pValue, statistic, strength, rows }: TestResult): string {
  const verdict = pValue < LEVEL ? "are dependent" : "show no dependence";
  const condition = given.length > 0 ? ` given ${given.join(", ")}` : "";
  const chance = pValue === 0 ? "p < 1e-300" : `p = ${figure(pValue)}`;
  return toText([
    `${x} and ${y} ${verdict}${condition}, at level ${LEVEL}.`,
    `${chance}, statistic ${figure(statistic)}, strength ${figure(strength)}, ${counted(rows, "row")}`,
  ]);
}

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const [paths, [x, y]] = [args.slice(0, -2), args.slice(-2)];
  const { table, options } = await openTable(paths, flags, [x, y]);
  const { given = [] } = pick(givenShape, options);
  const { variables, context, notices } = takeColumns(table, [x, y, ...given], options, log);
  const [first, second, ...conditions] = [...variables, ...context].map(toObservations);
  const result = testIndependence(first, second, conditions, pick(testOptionsShape, flags));
  await print(flags.format === "json" ? toJson({ x, y, given, ...result, notices }) : describe(x, y, given, result));
  return EXIT.done;
}

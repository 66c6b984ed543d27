// The table as the search saw it, so that a plot shows a link and not what was accounted for.
import { type Dataset, InputError, parseOptions, present, sum, type Variable } from "@causeflow/core";
import { standardize, withPanels } from "@causeflow/numerics";
import { engineOn, inCallingThread } from "@causeflow/pipeline";
import { prepareOptionsShape } from "@causeflow/prepare";
import type { Data } from "@causeflow/read";
import { type Block, Fit, indicatorsOf, onObserved } from "@causeflow/regression";
import { discoverOptions, discoverOptionsShape, type State, settingsIn } from "@causeflow/stage";
import type { Findings } from "../explanation/findings.js";

/** Rarer levels than these share one mean. */
const MAX_LEVELS = 50;

/** A result names no files, and a page is made wherever its caller runs. */
const ENGINE = engineOn({
  machine: () => ({ cores: 1, bytes: Number.POSITIVE_INFINITY }),
  readText: (path) => Promise.reject(new InputError(`A result cannot name a file (${path}).`)),
  openExecutor: async () => inCallingThread(),
});

/** The table prepared as it was for the result. */
export function studyOf(findings: Findings, data: Data): Promise<State> {
  const { options, factors: found = [], groups, linksGiven } = findings.attributes;
  const { seed, targets, factors, regulators } = discoverOptionsShape;
  const recorded = settingsIn({ ...prepareOptionsShape, seed, targets, factors, regulators }, options);
  const series = [...new Set([...findings.nodes.keys()].map((name) => findings.timeOf(name).column))];
  // How many factors there are is known, but groups are found only where that is left open.
  const settings = {
    ...recorded,
    ...(!groups?.length && { factors: found.length }),
    ...(linksGiven && { columns: series }),
  };
  return ENGINE.study(data, parseOptions(discoverOptions, settings));
}

export async function accountedFor(study: State): Promise<Dataset> {
  const control = { emit: () => {}, halt: new AbortController().signal };
  return (await ENGINE.run(ENGINE.accounting, study, control)).dataset;
}

type Input = Pick<Variable, "kind" | "values">;

function blockOf({ kind, values }: Input): Block {
  if (kind === "categorical") return { columns: indicatorsOf(values, MAX_LEVELS) };
  const scores = onObserved(values, standardize);
  return { columns: [scores, scores.map((score) => score * score)] };
}

/** Takes out of any column what the inputs explain of it, and leaves its mean. */
export function allowingFor(inputs: readonly Input[]): (values: Float64Array) => Float64Array {
  const blocks = inputs.map(blockOf).filter(({ columns }) => columns.length > 0);
  return (values) => {
    if (blocks.length === 0) return values;
    const observed = present(values);
    const middle = sum(observed) / observed.length;
    const centred = values.map((value) => value - middle);
    return withPanels(() => Fit.of(centred, undefined, blocks).with(blocks).residuals()).map((rest) => middle + rest);
  };
}

// In place of a graph: for each variable, the few others that foretell it best within the groups.

import { gather } from "@causeflow/core";
import { crossProduct, Panel, sortOrder, standardize, withPanels } from "@causeflow/numerics";
import type { Choice } from "@causeflow/regression";
import { Fit, onObserved, selectForward, zeroFilled } from "@causeflow/regression";
import { chunks } from "@causeflow/stage";
import type { Span } from "../inquiry.js";
import { type Inquiry, partOf } from "../inquiry.js";
import type { Comparison } from "./comparison.js";
import type { Family } from "./families.js";

/** These rows show every partner that explains much. */
const MOST_ROWS = 4000;
const CANDIDATES = 10;
const MOST_PARTNERS = 5;
/** About how many variables in a table get a partner by chance. */
const FALSE_PARTNERS = 0.1;
/** Columns whose correlations with all the others are held at once. */
const TILE = 256;

/** For each column, those that it is most correlated with. */
function candidatesOf(columns: readonly Float32Array[]): number[][] {
  return withPanels(() => {
    const all = Panel.of(columns);
    return chunks([...columns.keys()], TILE).flatMap((tile) =>
      withPanels(() => {
        const products = crossProduct(all.slice(tile[0], tile[0] + tile.length), all);
        return tile.map((own, at) => {
          const sizes = products
            .subarray(at * columns.length, (at + 1) * columns.length)
            .map((each) => -Math.abs(each));
          return [...sortOrder(sizes).subarray(0, CANDIDATES + 1)].filter((other) => other !== own);
        });
      }),
    );
  });
}

export async function findPartners(comparison: Comparison, inquiry: Inquiry, span: Span): Promise<Family[]> {
  const { sample, groups } = comparison;
  const stride = Math.ceil(sample.rows / MOST_ROWS);
  const rows = Int32Array.from(groups.codes.keys()).filter((row) => row % stride === 0);
  const columns = await inquiry.map(partOf(span, 0, 2), sample.measures, ({ values }) => {
    const within = gather(groups.within(new Float64Array(values)), rows);
    return new Float32Array(
      zeroFilled(within.includes(Number.NaN) ? onObserved(within, standardize) : standardize(within)),
    );
  });
  const level = FALSE_PARTNERS / columns.length ** 2;
  const choice: Choice<number> = { blockOf: (other) => ({ columns: [columns[other]] }), levelOf: () => level };
  return inquiry.map(partOf(span, 1, 2), candidatesOf(columns), (candidates, own) => {
    const chosen = withPanels(() =>
      selectForward(Fit.of(new Float64Array(columns[own])), candidates, choice, MOST_PARTNERS),
    );
    return { sure: [], open: chosen.map((measure) => ({ measure, lag: 0, likely: measure < own })) };
  });
}

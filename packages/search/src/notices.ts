// What a user should know about how far to trust a search.

import { CompleteRows, type Dataset, grouped, hasFactors, listed, MIN_ROWS, type Notice } from "@causeflow/core";
import type { Arrow } from "@causeflow/graph";
import { MAX_FIT_ROWS } from "@causeflow/mechanisms";
import type { Verdict } from "@causeflow/orientation";

export const REFINEMENT_LIMITED: Notice = {
  code: "refinement-limited",
  message: "The graph is so dense that refinement stopped at its limit on work. Some arrows may be left unrepaired.",
  columns: [],
};

export function cycleNotice({ variables }: Dataset, [source, target]: Arrow): Notice {
  const columns = [variables[source].name, variables[target].name];
  return {
    code: "cycle-avoided",
    message: `${columns.join(" and ")} are dependent but unlinked: the knowledge forbids one direction, and the other closes a cycle.`,
    columns,
  };
}

export function rowNotices(dataset: Dataset, fitted: boolean): Notice[] {
  const notices: Notice[] = [];
  if (fitted && dataset.rows > MAX_FIT_ROWS) {
    const [used, all] = [MAX_FIT_ROWS, dataset.rows].map(grouped);
    const message = `Directions were fitted on ${used} of the ${all} rows, evenly spread${hasFactors(dataset) ? "" : "; the independence tests used all"}.`;
    notices.push({ code: "rows-sampled", message, columns: [] });
  }
  const completeRows = new CompleteRows(dataset);
  const observed = dataset.variables.map((_, variable) => completeRows.of([variable]).count);
  const fewest = observed.reduce((least, count) => Math.min(least, count), dataset.rows);
  const sparse = [...observed.keys()].filter(
    (x) =>
      fewest + observed[x] - dataset.rows < MIN_ROWS &&
      observed.some(
        (count, y) => count + observed[x] - dataset.rows < MIN_ROWS && completeRows.of([x, y]).count < MIN_ROWS,
      ),
  );
  if (sparse.length > 0) {
    const columns = sparse.map((variable) => dataset.variables[variable].name).sort();
    const message = `Some pairs among ${listed(columns)} share fewer than ${MIN_ROWS} rows. They were not tested, and are unlinked.`;
    notices.push({ code: "too-few-shared-rows", message, columns });
  }
  return notices;
}

export function sampledDirectionsNotices(verdicts: ReadonlyMap<number, Verdict>): Notice[] {
  const used = [...verdicts.values()].flatMap(({ sampled, rowsUsed }) => (sampled ? rowsUsed : []));
  const message = `The direction test fitted some edges on a sample of the rows, as few as ${grouped(Math.min(...used))}.`;
  return used.length > 0 ? [{ code: "rows-sampled", message, columns: [] }] : [];
}

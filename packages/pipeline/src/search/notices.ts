// What a user should know about how far to trust a search.
import { type Dataset, MIN_ROWS, type Notice } from "@causeflow/core";
import { CompleteRows } from "@causeflow/independence";
import { MAX_FIT_ROWS } from "@causeflow/orientation/graph/model/columns";
import type { Arrow, Skeleton } from "@causeflow/pc";

/** A table this wide can show a common factor... */
const FACTOR_MIN_VARIABLES = 6;
/** ...by this share of a group's pairs being dependent, with most of their links surviving in triangles. */
const FACTOR_DEPENDENT_SHARE = 0.8;
const NAMES_SHOWN = 5;

function listed(names: string[]): string {
  return (
    names.slice(0, NAMES_SHOWN).join(", ") +
    (names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "")
  );
}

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
    const [used, all] = [MAX_FIT_ROWS, dataset.rows].map((count) => count.toLocaleString("en"));
    const message = `Directions were fitted on ${used} of the ${all} rows, evenly spread; the independence tests used all.`;
    notices.push({ code: "rows-sampled", message, columns: [] });
  }
  const completeRows = new CompleteRows(dataset);
  const observed = dataset.variables.map((_, variable) => completeRows.of([variable]).count);
  const sparse = [...observed.keys()].filter((x) =>
    observed.some(
      (count, y) => count + observed[x] - dataset.rows < MIN_ROWS && completeRows.of([x, y]).count < MIN_ROWS,
    ),
  );
  if (sparse.length > 0) {
    const columns = sparse.map((variable) => dataset.variables[variable].name);
    const message = `Some pairs among ${listed(columns)} share fewer than ${MIN_ROWS} rows. They were not tested, and are unlinked.`;
    notices.push({ code: "too-few-shared-rows", message, columns });
  }
  return notices;
}

/**
 * A hidden cause of many variables leaves nearly all of them dependent, and no observed set explains that away for
 * long: parted pairs need large sets, or stay linked.
 */
export function hiddenFactorNotices({ variables }: Dataset, skeleton: Skeleton): Notice[] {
  const unexplained = skeleton.neighbours.map((neighbours) => neighbours.size);
  for (const { x, y, given } of skeleton.separations.values()) {
    if (given.length < 2) continue;
    unexplained[x]++;
    unexplained[y]++;
  }
  const ranked = [...unexplained.keys()].sort((a, b) => unexplained[b] - unexplained[a]);
  const size = ranked.findLastIndex((variable, rank) => unexplained[variable] >= FACTOR_DEPENDENT_SHARE * rank) + 1;
  if (size < FACTOR_MIN_VARIABLES) return [];
  const columns = ranked
    .slice(0, size)
    .sort((a, b) => a - b)
    .map((variable) => variables[variable].name);
  const message =
    `A hidden common cause, such as a market or batch effect, is likely behind ${listed(columns)}: nearly all their ` +
    "pairs are dependent, and no one column explains it. Links among them may not be causal. Add the factor as a column if you can.";
  return [{ code: "hidden-common-cause", message, columns }];
}

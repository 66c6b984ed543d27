// A monthly column has as many readings as there are months, however many rows they fill.
import { withPanels } from "@causeflow/numerics";
import { Fit } from "@causeflow/regression";
import type { History } from "./history.js";
import { Timeline } from "./timeline.js";

/** As strict as the search's own tests. */
const LEVEL = 0.01;

/** The pairs of clocks and held columns, at least one of them held, that are unrelated from one reading to the next. */
export function unrelatedHeld({ variables, design }: History): string[][] {
  if (!variables.some(({ held }) => held)) return [];
  const slow = variables.filter(({ nature }) => nature === "clock");
  const { order } = new Timeline(design.step);
  const readings = slow.map(({ values }) => order.filter((row, at) => !Object.is(values[row], values[order[at - 1]])));
  return slow.flatMap((effect, at) =>
    slow.flatMap((other, otherAt) => {
      const rows = readings[at];
      const isCoarser =
        !other.held ||
        rows.length < readings[otherAt].length ||
        (rows.length === readings[otherAt].length && at < otherAt);
      if (!effect.held || !isCoarser) return [];
      const [own, ...others] = [effect.responses[0], ...other.responses].map((values) =>
        Float64Array.from(rows, (row) => values[row]),
      );
      const past = {
        columns: [own, ...others].map((values) => values.map((_, reading) => values[reading - 1] ?? Number.NaN)),
      };
      const { pValue } = withPanels(() => Fit.of(own, undefined, [past]).with([past]).test({ columns: others }));
      return pValue < LEVEL ? [] : [[effect.name, other.name]];
    }),
  );
}

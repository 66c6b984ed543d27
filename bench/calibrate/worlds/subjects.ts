// Many subjects, each seen a few times: firms by the year, or patients by the visit.

import { present } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { withoutUnits } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, filled, repeated, spanning } from "./draws.js";
import { dayOf, steppedSeries } from "./series.js";
import type { World } from "./world.js";

/** One long series, cut into histories that differ in their levels, and perhaps in their spreads and lengths. */
export function subjectSeries(random: Random): World {
  const { columns, truth, options } = steppedSeries(random, 300);
  const rows = Object.values(columns)[0].length;
  const [usual, isEven] = [Math.round(spanning(random, 3, 40)), chance(random, 0.6)];
  const places: { subject: number; visit: number }[] = [];
  for (let subject = 0; places.length < rows; subject++) {
    const visits = isEven ? usual : 2 + random.below(2 * usual - 2);
    places.push(...repeated(visits, (visit) => ({ subject, visit })));
  }
  places.length = rows;
  const [apart, unevenness, dated] = [
    spanning(random, 0.2, 3),
    drawOne(random, [0, 0, 0.3, 0.6]),
    drawOne(random, [0, 0, 0.7]),
  ];
  const [shared, sizes] = [filled(rows, random.gaussian), filled(rows, () => Math.exp(unevenness * random.gaussian()))];
  const readings = Object.entries(columns).map(([name, values]) => {
    const { center, unit } = withoutUnits(present(values));
    const [loading, byDate] = [random.gaussian(), filled(2 * usual, () => dated * random.gaussian())];
    const levels = shared.map((level) => (apart * (loading * level + random.gaussian())) / Math.SQRT2);
    const reading = (row: number, { subject, visit } = places[row]): number =>
      levels[subject] + byDate[visit] + (sizes[subject] * (values[row] - center)) / unit;
    return [name, filled(rows, reading)];
  });
  return {
    columns: Object.fromEntries(readings),
    labels: { subject: places.map(({ subject }) => `s${subject}`), date: places.map(({ visit }) => dayOf(visit)) },
    truth,
    options: {
      series: "subject",
      lags: typeof options.lags === "number" ? Math.min(options.lags, Math.ceil(usual / 4)) : options.lags,
    },
  };
}

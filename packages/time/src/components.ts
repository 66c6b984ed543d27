// Factors that move many series at once. If a factor has memory, every series that it moves seems to lead the others.
import { addProduct, crossProduct, orthonormalize, Panel, projectOff, withPanels } from "@causeflow/numerics";
import { energyOf, times, zeroFilled } from "@causeflow/regression";
import type { Component, History } from "./history.js";
import { unitColumns } from "./screen.js";

const MAX_COMPONENTS = 6;
const POWER_STEPS = 30;
/** A component counts if its eigenvalue is this many times the largest that noise would give. */
const ABOVE_NOISE = 1.3;
/** With fewer series than this behind it, a component is a few same-day links. */
const LEAST_SERIES = 3.5;
/** One that correlates two of its series by fewer standard errors makes no false lead, and its past would take real ones. */
const LEAST_ERRORS = 3;
/** A series is itself the factor if, given it, the others move together no more than this many times chance. */
const HUB_LEFTOVER = 1.25;

function combined(panel: Panel, weights: ArrayLike<number>): Panel {
  const sum = Panel.filled(panel.rows, 1, 0);
  addProduct(sum, panel, weights);
  return sum;
}

/** The leading eigenvector of the columns' Gram matrix, by power iteration. */
function leadingLoadings(panel: Panel): number[] {
  let loadings = Array.from({ length: panel.columns }, (_, at) => 1 + Math.sin(at) / 2);
  for (let step = 0; step < POWER_STEPS; step++) {
    const next = withPanels(() => Array.from(crossProduct(panel, combined(panel, loadings))));
    const length = Math.sqrt(energyOf(next)) || 1;
    loadings = next.map((value) => value / length);
  }
  return loadings;
}

function energiesOf(panel: Panel): number[] {
  return Array.from({ length: panel.columns }, (_, at) => energyOf(panel.column(at)));
}

function takeOut(panel: Panel, direction: Panel): void {
  projectOff(panel, direction.slice(0, orthonormalize(direction).length));
}

/** Whether the column `hub` is all that the component's series have in common. */
function isHub(panel: Panel, hub: number, loadings: readonly number[]): boolean {
  return withPanels(() => {
    const rest = Panel.of(panel.toColumns());
    takeOut(rest, Panel.of([panel.column(hub)]));
    const chance = energiesOf(rest).reduce((sum, energy, at) => sum + energy * loadings[at] ** 2, 0);
    return energyOf(combined(rest, loadings).column(0)) < HUB_LEFTOVER * chance;
  });
}

/** The loadings of the components that no single column stands for. It overwrites the panel. */
function hiddenLoadings(panel: Panel, most: number): number[][] {
  const found: number[][] = [];
  const noiseEdge = (1 + Math.sqrt(panel.columns / panel.rows)) ** 2;
  for (let taken = 1; found.length < most && 3 * taken <= panel.columns && taken <= 2 * most; taken++) {
    const loadings = leadingLoadings(panel);
    const score = combined(panel, loadings);
    const eigenvalue = energyOf(score.column(0));
    const noise = (energiesOf(panel).reduce((sum, energy) => sum + energy) - eigenvalue) / (panel.columns - taken);
    const squares = loadings.map((loading) => loading ** 2);
    if (!(eigenvalue > ABOVE_NOISE * noiseEdge * noise)) break;
    const hub = squares.indexOf(Math.max(...squares));
    const observed = isHub(panel, hub, loadings);
    const series = 1 / energyOf(squares);
    const correlation = (eigenvalue - noise) / (eigenvalue + (series - 1) * noise);
    if (!observed && series >= LEAST_SERIES && correlation * Math.sqrt(panel.rows) > LEAST_ERRORS) found.push(loadings);
    takeOut(panel, observed ? Panel.of([panel.column(hub)]) : score);
  }
  return found;
}

/** The hidden components of the series' shocks, `most` at the most. */
export function findComponents({ variables, rows }: History, most = MAX_COMPONENTS): Component[] {
  const members = variables.flatMap(({ shocks, weights, responses }, at) =>
    shocks ? [{ at, shocks: zeroFilled(shocks), levels: zeroFilled(responses[0]), weights }] : [],
  );
  if (members.length < LEAST_SERIES || most === 0) return [];
  const calm = unitColumns(members.map(({ shocks, weights }) => times(shocks, weights)));
  const deviations = members.map(({ shocks }) => Math.sqrt(energyOf(shocks) / rows) || 1);
  return withPanels(() => hiddenLoadings(Panel.of(calm), most)).map((found) => {
    const loadings = variables.map(() => 0);
    const component = { loadings, levels: new Float64Array(rows), shocks: new Float64Array(rows) };
    for (const [index, { at, shocks, levels }] of members.entries()) {
      loadings[at] = found[index] / deviations[index];
      for (let row = 0; row < rows; row++) {
        component.levels[row] += loadings[at] * levels[row];
        component.shocks[row] += loadings[at] * shocks[row];
      }
    }
    return component;
  });
}

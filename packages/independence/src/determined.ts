// Where the given variables all but fix x and y, what a fixed basis misses of that relation outweighs the noise, and
// both sides share it. The test then looks at the noises themselves, from a fit on the variables' own scales.

import { cached, pickRows, type RowSet } from "@causeflow/core";
import { copyScaled, evened, orthonormalize, Panel, projectOff, splineBasis, withPanels } from "@causeflow/numerics";
import { type FeatureStore, writeFeatures } from "./features.js";

/** The finer fit may use up one degree of freedom in this many rows. */
const ROWS_PER_COLUMN = 3;

/** An orthonormal basis, extended by as many of the `further` columns as its rows can bear. */
function extended(basis: Panel, further: readonly Float32Array[]): Panel {
  const borne = further.slice(0, Math.max(0, Math.floor(basis.rows / ROWS_PER_COLUMN) - basis.columns));
  const whole = Panel.allocate(basis.rows, basis.columns + borne.length);
  copyScaled(whole, basis);
  for (const [at, column] of borne.entries()) whole.set(basis.columns + at, column);
  return whole.slice(0, basis.columns + orthonormalize(whole, basis.columns).length);
}

/** What the given variables leave of continuous ones. All pairs that are given them share it, as long as `coarse` lives. */
export class OwnNoises {
  private readonly lines: Float32Array[];
  private readonly finer: Float32Array[];
  private readonly known = new Map<number, Float64Array>();

  constructor(
    private readonly store: FeatureStore,
    given: readonly number[],
    private readonly rows: RowSet,
    private readonly coarse: Panel,
  ) {
    const curves = given.flatMap((member) =>
      store.dataset.variables[member].kind === "continuous" ? [splineBasis(this.valuesOf(member))] : [],
    );
    this.lines = curves.map(([line]) => line);
    this.finer = withPanels(() => extended(coarse, curves.flat()).slice(coarse.columns).toColumns());
  }

  /** Writes the features of a variable's noise to `out`, and returns those columns. */
  featuresOf(variable: number, out: Panel): Panel {
    const noise = cached(this.known, variable, () => withPanels(() => this.noiseOf(variable)));
    return out.slice(0, writeFeatures(out, noise, false));
  }

  private valuesOf(variable: number): Float64Array {
    return evened(pickRows(this.store.dataset.variables[variable].values, this.rows));
  }

  private noiseOf(variable: number): Float64Array {
    const { coarse, lines, finer } = this;
    const own = this.valuesOf(variable);
    const [noise, straight] = [Panel.of([own]), Panel.of([coarse.column(0), ...lines])];
    projectOff(noise, straight.slice(0, orthonormalize(straight).length));
    // An effect often bends with the sum of its causes.
    const rest = noise.column(0);
    const index = lines.length > 1 ? splineBasis(own.map((value, row) => value - rest[row])) : [];
    const shared = finer.length > 0 ? Panel.joined(coarse.rows, [coarse, Panel.of(finer)]) : coarse;
    projectOff(noise, extended(shared, index));
    return noise.doubles(0);
  }
}

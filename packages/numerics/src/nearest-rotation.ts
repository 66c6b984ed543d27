import { withPanels } from "./kernels.js";
import { Panel } from "./panel.js";
import { addProduct, copyScaled, gram } from "./panel-math.js";
import { dot } from "./vectors.js";

/** Each step raises a small singular value by half, so these reach any that single precision can tell from zero. */
const MAX_STEPS = 45;
const SETTLED = 1e-5;

/** The orthogonal matrix nearest to a row-major one, by Newton and Schulz's iteration (Higham, 1986). */
export function nearestRotation(matrix: Float64Array, size: number): Float64Array {
  return withPanels(() => {
    // The panels hold the transpose, whose nearest rotation is the transpose too.
    let [now, next] = [Panel.allocate(size, size), Panel.allocate(size, size)];
    const unit = Math.sqrt(dot(matrix, matrix)) || 1;
    for (let at = 0; at < size; at++)
      now.set(
        at,
        matrix.subarray(at * size, (at + 1) * size).map((entry) => entry / unit),
      );
    for (let step = 0, short = 1; step < MAX_STEPS && short > SETTLED; step++) {
      withPanels(() => {
        const weights = gram(now);
        short = 0;
        for (let at = 0; at < weights.length; at += size + 1) {
          short = Math.max(short, 1 - weights[at]);
          weights[at] -= 3;
        }
        copyScaled(next, now, 0);
        addProduct(next, now, weights, -1 / 2);
      });
      [now, next] = [next, now];
    }
    const rotation = new Float64Array(size * size);
    for (let at = 0; at < size; at++) rotation.set(now.column(at), at * size);
    return rotation;
  });
}

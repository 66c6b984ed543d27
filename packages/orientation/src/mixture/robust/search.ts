import type { Random } from "@causeflow/numerics";
import { MAX_CLUSTERS } from "../options.js";
import { type Fit, type Freedom, improve, type Problem, startFrom } from "./em.js";
import { additions, crossings, layers, randomLines, randomShares, type Start, splits } from "./starts.js";

/** Every start gets TRIAL_STEPS, and the best FINALISTS of them go on for up to FULL_STEPS. */
const TRIAL_STEPS = 10;
const FINALISTS = 3;
const FULL_STEPS = 60;
const RANDOM_STARTS = 4;
/** A mechanism must add this many nats a row: with many rows, any flaw in the model would otherwise buy one. */
const MIN_GAIN = 0.01;
/** Two mechanisms may fit no better than one where there are three. */
const LOOK_AHEAD = 2;
const WIDENINGS: Freedom[] = [{ spread: true }, { scales: true }, { law: true }, { spread: true }];

const byEvidence = (a: Fit, b: Fit): number => b.evidence - a.evidence;

function race(problem: Problem, starts: Start[], logScale: number, like: Fit): Fit[] {
  return starts
    .map((start) => improve(problem, startFrom(problem, start, logScale, like), TRIAL_STEPS))
    .sort(byEvidence)
    .slice(0, FINALISTS)
    .map((fit) => improve(problem, fit, FULL_STEPS));
}

/** Frees the noise in one way after another, keeping each freedom that earns its cost. */
function widen(problem: Problem, plain: Fit): Fit {
  let best = plain;
  for (const widening of WIDENINGS) {
    if (widening.scales && plain.mixture.curves.length === 1) continue;
    if (widening.spread && best.freedom.spread) continue;
    const wider = improve(problem, best, FULL_STEPS / 2, { ...best.freedom, ...widening });
    if (wider.evidence > best.evidence) best = wider;
  }
  return best;
}

function uncross(problem: Problem, fit: Fit): Fit {
  let best = fit;
  for (let round = 0; round < 2 * fit.mixture.curves.length; round++) {
    const [rival] = race(problem, crossings(best), Math.max(...best.mixture.logScales), best).sort(byEvidence);
    if (!rival || rival.evidence < best.evidence + 0.5) break;
    best = rival;
  }
  return best;
}

/** The best fits found with one mechanism, then two, and so on. */
export function* growMixtures(problem: Problem, random: Random): Generator<Fit> {
  const calm = problem.y.map((y) => 1 / (1 + (y / 4) ** 4));
  const single = improve(problem, startFrom(problem, [calm], 0), FULL_STEPS);
  let previous = widen(problem, single);
  yield previous;
  for (let count = 2; count <= MAX_CLUSTERS; count++) {
    const fresh = [layers(single, Array(count).fill(1 / count))];
    for (let start = 0; start < RANDOM_STARTS; start++) {
      fresh.push(layers(single, randomShares(random, count)), randomLines(random, problem, single, count));
    }
    const grown = [...splits(previous), ...additions(previous, problem.y)];
    const [best] = [
      ...race(problem, fresh, single.mixture.logScales[0] - Math.log(count), single),
      ...race(problem, grown, Math.max(...previous.mixture.logScales) - 0.3, previous),
    ].sort(byEvidence);
    previous = widen(problem, uncross(problem, best));
    yield previous;
  }
}

/** The best fit with `count` mechanisms, or else with the number that the data support. */
export function chooseMixture(problem: Problem, random: Random, count?: number): Fit {
  const merit = (fit: Fit): number => fit.evidence - MIN_GAIN * problem.y.length * fit.mixture.curves.length;
  const fits: Fit[] = [];
  for (const fit of growMixtures(problem, random)) {
    if (fits.push(fit) === count) return fit;
    const stale = fits
      .slice(0, -LOOK_AHEAD)
      .some((earlier) => fits.slice(-LOOK_AHEAD).every((later) => merit(later) <= merit(earlier)));
    if (count === undefined && stale) break;
  }
  return fits.reduce((best, fit) => (merit(fit) > merit(best) ? fit : best));
}

// EM finds only the nearest optimum, so each number of mechanisms is tried from many starts.
import type { Random } from "@causeflow/numerics";
import { MAX_CLUSTERS } from "../options.js";
import { improve, startFrom } from "./em.js";
import type { Fit, Freedom, Problem } from "./model.js";
import { createDesign } from "./spline.js";
import { additions, crossings, layers, randomLines, randomShares, type Start, splits } from "./starts.js";

/** Starts are compared on at most this many rows. */
const SEARCH_ROWS = 400;
/** Every start gets TRIAL_STEPS, and the best FINALISTS of them go on for up to FULL_STEPS. */
const TRIAL_STEPS = 8;
const FINALISTS = 2;
const FULL_STEPS = 40;
const RANDOM_STARTS = 3;
/** The nats that a mechanism must add: some so that doubt means fewer, and some a row, lest a flaw in the model buy one. */
const MIN_GAIN = 1.5;
const MIN_GAIN_PER_ROW = 0.01;
/** A smaller gain in nats is the same optimum found again. */
const NEW_OPTIMUM = 0.5;
/** The first curve all but ignores rows whose standardized effect is well beyond this. */
const TAME = 4;
/** How far the log of the noise's scale is expected to fall with one more mechanism. */
const SPLIT_NARROWING = 0.3;
/** A change of spread may show only once the law is right. */
const WIDENINGS: (keyof Freedom)[] = ["spread", "scales", "law", "spread"];

const byEvidence = (a: Fit, b: Fit): number => b.evidence - a.evidence;

/** Evenly spaced rows on the same spline, so that curves carry over. */
function thin(problem: Problem): Problem {
  const rows = Math.min(problem.x.length, SEARCH_ROWS);
  const [x, y] = [problem.x, problem.y].map((values) =>
    new Float64Array(rows).map((_, row) => values[Math.floor(((row + 0.5) * values.length) / rows)]),
  );
  return { x, y, spline: problem.spline, design: createDesign(problem.spline, x) };
}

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
  const triedFrom = new Map<keyof Freedom, Fit>();
  for (const freedom of WIDENINGS) {
    if (best.freedom[freedom] || triedFrom.get(freedom) === best) continue;
    if (freedom === "scales" && plain.mixture.shares.length === 1) continue;
    triedFrom.set(freedom, best);
    const wider = improve(problem, best, FULL_STEPS / 2, { ...best.freedom, [freedom]: true });
    if (wider.evidence > best.evidence) best = wider;
  }
  return best;
}

function uncross(problem: Problem, fit: Fit): Fit {
  let best = fit;
  for (let round = 0; round < 2 * fit.mixture.shares.length; round++) {
    const [rival] = race(problem, crossings(best), Math.max(...best.mixture.logScales), best).sort(byEvidence);
    if (!rival || rival.evidence < best.evidence + NEW_OPTIMUM) break;
    best = rival;
  }
  return best;
}

/** The best fit found with one more mechanism than `previous`. `single` is one curve with plain noise. */
function addMechanism(problem: Problem, single: Fit, previous: Fit, random: Random): Fit {
  const count = previous.mixture.shares.length + 1;
  const fresh = [layers(single, Array(count).fill(1 / count))];
  for (let start = 0; start < RANDOM_STARTS; start++) {
    fresh.push(layers(single, randomShares(random, count)), randomLines(random, problem, single, count));
  }
  const grown = [...splits(previous), ...additions(previous, problem.y)];
  const [best] = [
    ...race(problem, fresh, single.mixture.logScales[0] - Math.log(count), single),
    ...race(problem, grown, Math.max(...previous.mixture.logScales) - SPLIT_NARROWING, previous),
  ].sort(byEvidence);
  return uncross(problem, best);
}

/** The best fits found with one mechanism, then two, and so on without end. */
function* growMixtures(problem: Problem, random: Random): Generator<Fit, never> {
  const few = thin(problem);
  const tameRows = few.y.map((y) => 1 / (1 + (y / TAME) ** 4));
  const single = improve(few, startFrom(few, [tameRows], 0), FULL_STEPS);
  let found = single;
  while (true) {
    const finished = widen(problem, improve(problem, found, FULL_STEPS));
    yield finished;
    found = addMechanism(few, single, improve(few, finished, 1), random);
  }
}

export function fitMixture(problem: Problem, count: number, random: Random): Fit {
  const fits = growMixtures(problem, random);
  for (let fewer = 1; fewer < count; fewer++) fits.next();
  return fits.next().value;
}

export interface CountRule {
  /** How far past the best number so far to search: two mechanisms may fit no better than one where there are three. */
  lookAhead: number;
  /** The nats by which a single mechanism is favoured. */
  headStart: number;
}

/** The fit with the number of mechanisms that the data support. */
export function chooseMixture(problem: Problem, { lookAhead, headStart }: CountRule, random: Random): Fit {
  const countOf = (fit: Fit): number => fit.mixture.shares.length;
  const merit = (fit: Fit): number =>
    fit.evidence -
    (MIN_GAIN + MIN_GAIN_PER_ROW * problem.y.length) * countOf(fit) +
    (countOf(fit) === 1 ? headStart : 0);
  const fits = growMixtures(problem, random);
  let best = fits.next().value;
  for (let count = 2; count <= Math.min(MAX_CLUSTERS, countOf(best) + lookAhead); count++) {
    const fit = fits.next().value;
    if (merit(fit) > merit(best)) best = fit;
  }
  return best;
}

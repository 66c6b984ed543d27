// The location-scale and additive models of the CAREFL-H paper, Appendices M and P.
import { logistic } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { drawCoefficient, drawNoise } from "./draws.js";
import type { PairModel, SimulateSettings } from "./options.js";
import type { Sample } from "./sample.js";

type Curve = (x: number) => number;
type CurveFamily = (random: Random) => Curve;

const drawParameter = (random: Random): number => drawCoefficient(random, 0.5, 2);

/** shape(x * inner) * outer, for two random parameters. */
function stretched(shape: Curve): CurveFamily {
  return (random) => {
    const [inner, outer] = [drawParameter(random), drawParameter(random)];
    return (x) => shape(x * inner) * outer;
  };
}

const expCosine: CurveFamily = (random) => {
  const exponent = stretched(Math.cos)(random);
  return (x) => Math.exp(exponent(x));
};

const raisedTanh: CurveFamily = (random) => {
  const [psi, phi] = [drawParameter(random), random.between(1, 2)];
  return (x) => Math.tanh(x * psi) + phi;
};

const constant: CurveFamily = () => () => 1;

const MODELS: Record<PairModel, [location: CurveFamily, scale: CurveFamily]> = {
  "lsnm-tanh-exp-cosine": [stretched(Math.tanh), expCosine],
  "lsnm-sine-tanh": [stretched(Math.sin), raisedTanh],
  "lsnm-sigmoid-sigmoid": [stretched(logistic), stretched(logistic)],
  "anm-sine": [stretched(Math.sin), constant],
  "anm-tanh": [stretched(Math.tanh), constant],
  "anm-sigmoid": [stretched(logistic), constant],
};

/** y = location(x) + alpha * scale(x) * noise, with x drawn from the noise's law. */
export function samplePair(random: Random, model: PairModel, settings: SimulateSettings): Sample {
  const { rows, alpha, noise = "gaussian" } = settings;
  const [location, scale] = MODELS[model].map((family) => family(random));
  const x = drawNoise(random, noise, rows);
  const y = drawNoise(random, noise, rows).map((z, row) => location(x[row]) + alpha * scale(x[row]) * z);
  return { columns: { x, y }, arrows: [["x", "y"]] };
}

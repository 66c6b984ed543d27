// The flow of numerics/assembly/flow.ts once more, for TensorFlow's automatic differentiation.
import {
  type FlowData,
  type FlowModel,
  type Interpolation,
  networkLayers,
  PRIOR_CONSTANTS,
  type Prior,
  pointMasses,
  STUDENT_DEGREES,
} from "@causeflow/numerics";
import type * as Tf from "@tensorflow/tfjs";
import type { Trainer } from "./fit.js";

export type TensorFlow = typeof Tf;

const LEAK = 0.2;
/** Adam's usual constants, as in the kernel; TensorFlow's own epsilon depends on its backend. */
const ADAM = [0.9, 0.999, 1e-8] as const;

/** The kernel's flat weights as variables: for each sub-flow two constants, then each layer's biases and matrix. */
class FlowVariables {
  readonly all: Tf.Variable[] = [];
  /** For each variable, where its cells are in the flat weights. */
  private readonly positions: number[][] = [];

  constructor(tf: TensorFlow, model: FlowModel, weights: Float32Array) {
    const add = (shape: [number, number], position: (row: number, column: number) => number): void => {
      const [rows, columns] = shape;
      const positions = Array.from({ length: rows * columns }, (_, at) =>
        position(Math.floor(at / columns), at % columns),
      );
      this.positions.push(positions);
      this.all.push(
        tf.tidy(() =>
          tf.variable(
            tf.tensor2d(
              positions.map((at) => weights[at]),
              shape,
            ),
          ),
        ),
      );
    };
    const layers = networkLayers(model);
    for (let next = 0; next < weights.length; ) {
      add([1, 1], () => next++);
      add([1, 1], () => next++);
      for (const [inputs, outputs] of model.additive ? layers : [...layers, ...layers]) {
        add([1, outputs], (_, unit) => next + unit * (inputs + 1));
        add([inputs, outputs], (input, unit) => next + unit * (inputs + 1) + 1 + input);
        next += (inputs + 1) * outputs;
      }
    }
  }

  /** One tensor for each variable, back in the kernel's order. */
  flatten(tensors: readonly (Tf.Tensor | undefined)[]): Float32Array {
    const flat = new Float32Array(this.positions.flat().length);
    for (const [index, tensor] of tensors.entries()) {
      for (const [cell, value] of tensor?.dataSync().entries() ?? []) flat[this.positions[index][cell]] = value;
    }
    return flat;
  }
}

function negativeLogDensity(tf: TensorFlow, prior: Prior, noise: Tf.Tensor): Tf.Tensor {
  const penalties = {
    laplace: () => tf.abs(noise),
    gaussian: () => tf.mul(tf.square(noise), 0.5),
    "student-t": () => tf.mul(tf.log1p(tf.div(tf.square(noise), STUDENT_DEGREES)), (STUDENT_DEGREES + 1) / 2),
  };
  return tf.add(penalties[prior](), PRIOR_CONSTANTS[prior]);
}

/** Rows by knots: a product with it interpolates. */
function interpolationMatrix(tf: TensorFlow, { lower, upperShare }: Interpolation, knots: number): Tf.Tensor {
  const cells = new Float32Array(lower.length * knots);
  for (const [row, knot] of lower.entries()) cells.set([1 - upperShare[row], upperShare[row]], row * knots + knot);
  return tf.tensor2d(cells, [lower.length, knots]);
}

type Tensors = {
  cause: Tf.Tensor;
  parents: Tf.Tensor[];
  effect: Tf.Tensor;
  masses: Tf.Tensor;
  /** Present when the points are knots. */
  interpolation?: Tf.Tensor;
};

function toTensors(tf: TensorFlow, data: FlowData): Tensors {
  const column = (values: Float64Array): Tf.Tensor => tf.tensor2d(new Float32Array(values), [values.length, 1]);
  const [cause, ...parents] = data.points.map(column);
  const interpolation = data.interpolation && interpolationMatrix(tf, data.interpolation, data.points[0].length);
  return { cause, parents, effect: column(data.effect), masses: column(pointMasses(data)), interpolation };
}

/** The mean negative log-likelihood of cause and effect. */
function flowLoss(tf: TensorFlow, model: FlowModel, variables: readonly Tf.Variable[], data: Tensors): Tf.Scalar {
  let next = 0;
  const layer = (input: Tf.Tensor): Tf.Tensor => tf.add(variables[next++], tf.matMul(input, variables[next++]));
  const hidden = (input: Tf.Tensor): Tf.Tensor => tf.leakyRelu(layer(input), LEAK);
  const network = (input: Tf.Tensor): Tf.Tensor => layer(hidden(hidden(hidden(input))));
  let { cause } = data;
  let [slope, intercept, logScale] = [tf.onesLike(cause), tf.zerosLike(cause), tf.zerosLike(cause)];
  for (let subFlow = 0; subFlow < model.subFlows; subFlow++) {
    const [shift, logGain] = [variables[next++], variables[next++]];
    const inputs = data.parents.length > 0 ? tf.concat([cause, ...data.parents], 1) : cause;
    const t = network(inputs);
    if (!model.additive) {
      const s = network(inputs);
      const gain = tf.exp(s);
      [cause, slope, intercept] = [tf.mul(cause, tf.exp(logGain)), tf.mul(slope, gain), tf.mul(intercept, gain)];
      logScale = tf.sub(logScale, tf.add(s, logGain));
    }
    [cause, intercept] = [tf.add(cause, shift), tf.add(intercept, t)];
  }
  const atRows = (values: Tf.Tensor): Tf.Tensor =>
    data.interpolation ? tf.matMul(data.interpolation, values) : values;
  const noise = tf.add(tf.mul(atRows(slope), data.effect), atRows(intercept));
  const atPoints = tf.add(negativeLogDensity(tf, model.prior, cause), logScale);
  return tf.add(tf.mean(negativeLogDensity(tf, model.prior, noise)), tf.sum(tf.mul(data.masses, atPoints)));
}

/** The loss, and its gradient in the kernel's order. */
export function differentiate(
  tf: TensorFlow,
  model: FlowModel,
  weights: Float32Array,
  data: FlowData,
): { loss: number; gradient: Float32Array } {
  const variables = new FlowVariables(tf, model, weights);
  const tensors = toTensors(tf, data);
  const { value, grads } = tf.variableGrads(() => flowLoss(tf, model, variables.all, tensors), variables.all);
  const result = {
    loss: value.dataSync()[0],
    gradient: variables.flatten(variables.all.map(({ name }) => grads[name])),
  };
  tf.dispose([value, grads, tensors as Tf.TensorContainer, variables.all]);
  return result;
}

/** `pause` is awaited between steps, and may throw to stop the training. */
export function tensorFlowTrainer(tf: TensorFlow, pause: () => Promise<void>): Trainer {
  return async (model, start, data, { rates, l2 }) => {
    const variables = new FlowVariables(tf, model, start);
    const tensors = toTensors(tf, data);
    const optimizer = tf.train.adam(rates[0], ...ADAM);
    const objective = (): Tf.Scalar => {
      const loss = flowLoss(tf, model, variables.all, tensors);
      if (l2 === 0) return loss;
      return tf.add(loss, tf.mul(l2 / 2, tf.addN(variables.all.map((weights) => tf.sum(tf.square(weights))))));
    };
    try {
      for (const learningRate of rates) {
        // TensorFlow.js has no schedules, and its Adam no setter.
        Object.assign(optimizer, { learningRate }).minimize(objective, false, variables.all);
        await pause();
      }
      return variables.flatten(variables.all);
    } finally {
      optimizer.dispose();
      tf.dispose([tensors as Tf.TensorContainer, variables.all]);
    }
  };
}

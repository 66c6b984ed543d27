export { likelierWay } from "./arrange.js";
export { type Case, type Docket, type Dossier, docketOf } from "./cases.js";
export type { Encoded, Ranges } from "./encoding.js";
export { edgesOf, tossed, unjudged, unsteady } from "./evidence.js";
export { measurePairs } from "./measure/stage.js";
export type { StoredLayer, StoredModel } from "./model.js";
export { Model } from "./model.js";
export { activations, chancesIn, type Layer } from "./network.js";
export {
  backwardChance,
  forwardChance,
  OUTCOMES,
  OUTPUTS,
  OUTPUTS_OF,
  type Outcome,
  possibleUnder,
} from "./outcomes.js";
export { giveVerdict } from "./stage.js";
export { weigh } from "./weigh.js";

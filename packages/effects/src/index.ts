export type { DoseResponse, Effect } from "./effect.js";
export type { NodeMechanism } from "./mechanism.js";
export { type EffectModel, type Effects, effectsOn } from "./model.js";
export type { ResponsesQuestion } from "./questions.js";
export {
  type EffectModelOptions,
  type EffectQuestion,
  effectModelOptionsShape,
  effectPeriods,
  type WhatIfQuestion,
} from "./questions.js";
export type { Responses } from "./responses.js";
export { estimateEdgeEffects } from "./stage.js";
export type { Counterfactuals } from "./what-if.js";

// What would happen if one acted. docs/effects.md describes it.

import { type Effects, effectsOn } from "@causeflow/effects";
import { engineOn } from "@causeflow/pipeline";
import { HOST } from "./host.js";

export type {
  Counterfactuals,
  DoseResponse,
  Effect,
  EffectModel,
  EffectModelOptions,
  EffectQuestion,
  NodeMechanism,
  Responses,
  ResponsesQuestion,
  WhatIfQuestion,
} from "@causeflow/effects";

export { renderEffect } from "@causeflow/report";

export const { estimateEffect, estimateResponses, fitEffects, whatIf }: Effects = effectsOn(engineOn(HOST));

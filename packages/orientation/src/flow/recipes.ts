import { deriveSeed } from "@causeflow/numerics";
import type { DirectionSettings } from "../options.js";
import type { Recipe } from "./fit.js";

type PresetFlow = Omit<Recipe, "seed">;

/** Appendix L of the paper, with the learning rate and starting values of the authors' code. */
const PAPER: PresetFlow = {
  subFlows: 4,
  units: 5,
  additive: false,
  prior: "laplace",
  epochs: 750,
  rate: 0.001,
  annealed: false,
  l2: 0,
  causeSpread: 1,
};

const PRESETS: Record<DirectionSettings["preset"], PresetFlow[]> = {
  paper: [PAPER],
  robust: [PAPER, { ...PAPER, subFlows: 2, units: 8, prior: "gaussian", epochs: 400, rate: 0.01, annealed: true }],
};

/** The preset's flows, with the caller's own choices put into each. */
export function flowRecipes(settings: DirectionSettings): Recipe[] {
  return PRESETS[settings.preset].map((flow, index) => ({
    ...flow,
    subFlows: settings.subFlows ?? flow.subFlows,
    units: settings.units ?? flow.units,
    additive: settings.additiveOnly || flow.additive,
    prior: settings.prior ?? flow.prior,
    epochs: settings.epochs ?? flow.epochs,
    l2: settings.l2 ?? flow.l2,
    seed: deriveSeed(settings.seed, "flow", index),
  }));
}

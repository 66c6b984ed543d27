export { completeRows, type NumberColumn } from "./complete-rows.js";
export { Fits, MAX_PARENTS } from "./fits.js";
/** @internal Its declarations need TensorFlow's types, which a user of the library may not have. */
export { createTrainer, loadTensorFlow } from "./flow/backend.js";
export { fitFlow, type LocationScale, type Recipe, type Trainer } from "./flow/fit.js";
export { flowOptionsShape } from "./flow/options.js";
export { flowRecipes } from "./flow/recipes.js";
export { fitRoot } from "./flow/root.js";
export { canonicalSample, type EdgeColumns, type End, type Sample } from "./sample.js";
export { MAX_FIT_ROWS, ModelColumns } from "./spline/columns.js";
export { ownPart, splineCurves } from "./spline/curves.js";
export { type FitAnswer, type FitQuestion, fitFamily } from "./spline/fit-family.js";
export { distinctValues, spreadTies, tieChance } from "./ties.js";

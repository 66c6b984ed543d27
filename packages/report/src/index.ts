export * from "./effects/index.js";
export { type Explanation, explain } from "./explanation/explain.js";
export { phraseDoubts } from "./explanation/link.js";
export { MODEL_NAMES } from "./explanation/models.js";
export { type NamedColumn, renderMechanisms, renderPair } from "./pictures/render.js";
export * from "./questions/index.js";
export { type RenderOptions, render } from "./render.js";

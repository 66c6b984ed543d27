export * from "./kernel-features.js";
export { withPanels } from "./kernels.js";
export * from "./moments.js";
export * from "./orthonormalize.js";
export * from "./panel.js";
export * from "./panel-math.js";
export * from "./random.js";
export * from "./ranks.js";
export * from "./tails.js";

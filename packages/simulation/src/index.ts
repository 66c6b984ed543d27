export * from "./compare.js";
export * from "./options.js";
export * from "./rand-index.js";
export * from "./simulate.js";

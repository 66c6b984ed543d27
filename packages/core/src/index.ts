export * from "./dataset.js";
export * from "./errors.js";
export * from "./notice.js";
export * from "./options.js";
export * from "./result.js";

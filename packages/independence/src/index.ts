export * from "./hsic.js";
export * from "./hsic-exact.js";

export * from "./moments.js";
export * from "./random.js";
export * from "./ranks.js";
export * from "./tails.js";

export type { AnyGraph } from "./edges.js";
export * from "./formats.js";
export * from "./pictures/render.js";
export { parseGraph, readGraph } from "./read/graph.js";
export { type RenderOptions, render } from "./render.js";
export { toDot } from "./write/dot.js";

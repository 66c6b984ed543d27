export { compileKnowledge, restrictKnowledge, type TimedNode } from "./knowledge/compile.js";
export { findCycle } from "./knowledge/cycle.js";
export { parseTetradKnowledge } from "./knowledge/tetrad.js";
export * from "./knowledge.js";
export { type KnowledgeOptions, knowledgeOptionsShape } from "./options.js";

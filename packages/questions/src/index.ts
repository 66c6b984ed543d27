export { addChangingLinks } from "./changing/stage.js";
export * from "./check/result.js";
export * from "./contrast/result.js";
export { type CheckOptions, type ContrastOptions, checkOptionsShape, contrastOptionsShape } from "./options.js";
export { type Questions, questionsOn } from "./questions.js";
export { QUESTION_TASKS } from "./tasks.js";

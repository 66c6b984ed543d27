export { QUESTION_TASKS } from "./tasks.js";

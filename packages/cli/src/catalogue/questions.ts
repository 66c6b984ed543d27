import type { CommandEntry } from "./entry.js";

export const QUESTION_COMMANDS: CommandEntry[] = [];

// Every command, with its flags. Only option shapes are imported here: a command's code loads when it is run.

import { EFFECT_COMMANDS } from "./catalogue/effects.js";
import type { CommandEntry } from "./catalogue/entry.js";
import { PAIR_COMMANDS } from "./catalogue/pairs.js";
import { QUESTION_COMMANDS } from "./catalogue/questions.js";
import { RESULT_COMMANDS } from "./catalogue/results.js";
import { SEARCH_COMMANDS } from "./catalogue/search.js";
import { TOOL_COMMANDS } from "./catalogue/tools.js";

export const COMMANDS: CommandEntry[] = [
  ...SEARCH_COMMANDS,
  ...PAIR_COMMANDS,
  ...EFFECT_COMMANDS,
  ...QUESTION_COMMANDS,
  ...RESULT_COMMANDS,
  ...TOOL_COMMANDS,
];

import { EFFECT_NOTICES } from "./effects.js";
import { EXPERIMENT_NOTICES } from "./experiments.js";
import { HIDDEN_NOTICES } from "./hidden.js";
import { PREPARING_NOTICES } from "./preparing.js";
import { QUESTION_NOTICES } from "./questions.js";
import { READING_NOTICES } from "./reading.js";
import { SEARCH_NOTICES } from "./search.js";
import { TIME_NOTICES } from "./time.js";

/** Every notice's code, and what it means in a few words. */
export const NOTICES = {
  ...READING_NOTICES,
  ...PREPARING_NOTICES,
  ...HIDDEN_NOTICES,
  ...TIME_NOTICES,
  ...EXPERIMENT_NOTICES,
  ...SEARCH_NOTICES,
  ...EFFECT_NOTICES,
  ...QUESTION_NOTICES,
} as const;

export type NoticeCode = keyof typeof NOTICES;

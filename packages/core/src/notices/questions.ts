/** Of contrasts, and of checking a graph. */
export const QUESTION_NOTICES = {} as const;

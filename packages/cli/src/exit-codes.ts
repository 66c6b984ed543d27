export const EXIT = { done: 0, ourFault: 1, badInput: 2, stoppedAtLimit: 3, interrupted: 130 } as const;

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Rounded to so many significant digits. */
export function toDigits(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

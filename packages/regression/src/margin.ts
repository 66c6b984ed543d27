const NORMAL_CRITICAL = 1.959964;

/** The half-width of a 95% interval, by Student's t in Fisher's expansion. */
export function marginOf(variance: number, degrees: number): number {
  const [z, inverse] = [NORMAL_CRITICAL, 1 / Math.max(2, degrees)];
  const critical = z + ((z ** 3 + z) / 4) * inverse + ((5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96) * inverse ** 2;
  return critical * Math.sqrt(Math.max(0, variance));
}

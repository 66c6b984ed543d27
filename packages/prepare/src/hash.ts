/** Scrambles two 32-bit numbers into one. */
export function mix(first: number, second: number): number {
  const bits = (Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + Math.imul(second + 1, 0x297a2d39)) | 0;
  return Math.imul(bits ^ (bits >>> 13), 0x85ebca6b) ^ (bits >>> 16);
}

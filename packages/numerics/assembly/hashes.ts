// Each row's hash is the sum of its cells', so that a column can be taken out again.
import { keyOf } from "./sort";

// In halves, which the linter can read as it does JavaScript's numbers.
const FIRST: u64 = ((<u64>0xbf58476d) << 32) | 0x1ce4e5b9;
const SECOND: u64 = ((<u64>0x94d049bb) << 32) | 0x133111eb;

/** The finalizer of SplitMix64 (Steele, Lea and Flood, 2014). */
function scramble(bits: u64): u64 {
  const first = (bits ^ (bits >> 30)) * FIRST;
  const second = (first ^ (first >> 27)) * SECOND;
  return second ^ (second >> 31);
}

/** Adds `sign` times the hashes of a column of f64 to the u64 `sums`. */
export function addHashes(sums: usize, values: usize, bytes: usize, salt: i32, sign: i32): void {
  const offset = scramble(<u64>salt + 1);
  for (let at: usize = 0; at < bytes; at += 8) {
    const bits = keyOf(load<f64>(values + at));
    store<u64>(sums + at, load<u64>(sums + at) + <u64>sign * scramble(bits + offset));
  }
}

/** Writes as much of each sum as an f64 holds exactly. */
export function hashKeys(out: usize, sums: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 8) store<f64>(out + at, <f64>(load<i64>(sums + at) >> 11));
}

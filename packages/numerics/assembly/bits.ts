// Sets of rows, with a bit for each row. Every set takes `bytes`, a multiple of 32, and sets lie end to end.

/** Writes the rows that each set of `a` shares with each of `b`. Those of `b` change fastest. */
export function intersectSets(out: usize, a: usize, aSets: usize, b: usize, bSets: usize, bytes: usize): void {
  for (let left = a; left < a + aSets * bytes; left += bytes)
    for (let right = b; right < b + bSets * bytes; right += bytes, out += bytes)
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(out + at, v128.and(v128.load(left + at), v128.load(right + at)));
}

function countBoth(a: usize, b: usize, bytes: usize): u32 {
  let count: u64 = 0;
  for (const end = a + bytes; a < end; a += 32, b += 32)
    count +=
      popcnt(load<u64>(a) & load<u64>(b)) +
      popcnt(load<u64>(a, 8) & load<u64>(b, 8)) +
      popcnt(load<u64>(a, 16) & load<u64>(b, 16)) +
      popcnt(load<u64>(a, 24) & load<u64>(b, 24));
  return <u32>count;
}

/** As `intersectSets`, but writes only their sizes, as i32. */
export function countShared(out: usize, a: usize, aSets: usize, b: usize, bSets: usize, bytes: usize): void {
  for (let left = a; left < a + aSets * bytes; left += bytes)
    for (let right = b; right < b + bSets * bytes; right += bytes, out += 4)
      store<u32>(out, countBoth(left, right, bytes));
}

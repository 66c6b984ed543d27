// Radix sort, a byte at a time, several times quicker than comparing.

/** Maps a float's bits to an unsigned number in the same order. */
function orderedKey(bits: u32): u32 {
  return bits ^ (<u32>(<i32>bits >> 31) | 0x80000000);
}

function scatter(from: usize, to: usize, rows: usize, shift: u32, counts: usize): void {
  memory.fill(counts, 0, 1024);
  const end = from + rows * 4;
  for (let at = from; at < end; at += 4) {
    const slot = counts + ((orderedKey(load<u32>(at)) >> shift) & 255) * 4;
    store<u32>(slot, load<u32>(slot) + 4);
  }
  for (let slot = counts, next = to; slot < counts + 1024; slot += 4) {
    const bytes = load<u32>(slot);
    store<u32>(slot, <u32>next);
    next += bytes;
  }
  for (let at = from; at < end; at += 4) {
    const bits = load<u32>(at);
    const slot = counts + ((orderedKey(bits) >> shift) & 255) * 4;
    const place = load<u32>(slot);
    store<u32>(place, bits);
    store<u32>(slot, place + 4);
  }
}

/** out = the column in ascending order. `scratch` is another column, and `counts` has room for 256 numbers. */
export function sortColumn(out: usize, column: usize, scratch: usize, counts: usize, rows: usize): void {
  scatter(column, scratch, rows, 0, counts);
  scatter(scratch, out, rows, 8, counts);
  scatter(out, scratch, rows, 16, counts);
  scatter(scratch, out, rows, 24, counts);
}

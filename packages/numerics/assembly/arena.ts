// Room for structures that grow as a kernel runs. It is the caller's scratch memory, and is freed with the rest of that.
import { reserve } from "./host";

const CHUNK_BYTES: usize = 65_536;

let top: usize = 0;
let end: usize = 0;

/** Forgets the chunk in hand, which the caller may have freed since. */
export function startArena(): void {
  top = end;
}

/** So many bytes of arbitrary contents, and up to fifteen more. */
export function take(bytes: usize): usize {
  const whole = (bytes + 15) & ~15;
  if (whole > end - top) {
    top = reserve(max(whole, CHUNK_BYTES));
    end = top + max(whole, CHUNK_BYTES);
  }
  top += whole;
  return top - whole;
}

export function takeZeros(bytes: usize): usize {
  const address = take(bytes);
  memory.fill(address, 0, (bytes + 15) & ~15);
  return address;
}

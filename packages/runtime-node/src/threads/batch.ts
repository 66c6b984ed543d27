import type { Job } from "@causeflow/stage";

/** Places in `state`: the jobs claimed in all, from the start and from the end; and 1 once no results are wanted. */
const [CLAIMED, FROM_START, FROM_END, WITHDRAWN] = [0, 1, 2, 3];
const STATE_BYTES = 16;

/**
 * Jobs in shared memory, from which every thread takes the next for itself. No thread waits for another to hand it
 * work, and the cost of sending a batch does not grow with the threads.
 */
export interface SharedBatch {
  state: Int32Array;
  /** Job `i` is the JSON from `offsets[i]` to `offsets[i + 1]` in `bytes`. */
  offsets: Uint32Array;
  bytes: Uint8Array;
}

export function shareBatch(jobs: readonly Job[]): SharedBatch {
  const texts = jobs.map((job) => JSON.stringify(job));
  const ends = new Uint32Array(jobs.length + 1);
  for (const [index, text] of texts.entries()) ends[index + 1] = ends[index] + Buffer.byteLength(text);
  const memory = new SharedArrayBuffer(STATE_BYTES + ends.byteLength + ends[jobs.length]);
  const offsets = new Uint32Array(memory, STATE_BYTES, ends.length);
  offsets.set(ends);
  const bytes = Buffer.from(memory, STATE_BYTES + ends.byteLength);
  bytes.write(texts.join(""));
  return { state: new Int32Array(memory, 0, STATE_BYTES / 4), offsets, bytes };
}

/**
 * The jobs that this thread wins, each claimed only when the one before it is done with. Neighbouring jobs use the same
 * columns, so threads that work from opposite ends fill their caches with different ones.
 */
export function* claimJobs(batch: SharedBatch, fromEnd = false): Generator<[index: number, job: Job]> {
  const { state, offsets, bytes } = batch;
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = offsets.length - 1;
  while (!isWithdrawn(batch) && Atomics.add(state, CLAIMED, 1) < count) {
    const index = fromEnd ? count - 1 - Atomics.add(state, FROM_END, 1) : Atomics.add(state, FROM_START, 1);
    yield [index, JSON.parse(text.toString("utf8", offsets[index], offsets[index + 1]))];
  }
}

export function withdrawBatch({ state }: SharedBatch): void {
  Atomics.store(state, WITHDRAWN, 1);
}

export function isWithdrawn({ state }: SharedBatch): boolean {
  return Atomics.load(state, WITHDRAWN) === 1;
}

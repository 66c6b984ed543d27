/** A fault in the caller's data or options, as opposed to one of ours. Its message names the cause. */
export class InputError extends Error {
  override readonly name = "InputError";
}

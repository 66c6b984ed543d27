// Small pieces of English that the explanations and the report share.
import { toDigits } from "@causeflow/core";

/** Two significant figures. */
export function figure(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 0.001 || size >= 1e6) ? value.toExponential(1) : `${toDigits(value, 2)}`;
}

/** Rounded down, so that 89.9% does not read as the 90% at which an arrow is decided. */
export function percent(share: number): string {
  return `${Math.floor(100 * share + 1e-9)}%`;
}

/** "a, b and c", or with more than `most` of them, "a, b and 3 more". */
export function joined(items: readonly string[], most = Number.POSITIVE_INFINITY): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Sentences, of which those that are not text do not apply. */
export function paragraph(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}

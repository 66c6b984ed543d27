// The short answers of the commands that give no graph.
import { toDigits } from "@causeflow/core";
import { alignRows, visible } from "@causeflow/formats";

export function toJson(answer: unknown): string {
  return `${JSON.stringify(answer, null, 2)}\n`;
}

/** Lines for people; those that are `false` do not apply. */
export function toText(lines: (string | false)[]): string {
  return lines.flatMap((line) => (line === false ? [] : `${visible(line)}\n`)).join("");
}

/** Three significant figures. */
export function figure(value: number): string {
  const rounded = toDigits(value, 3);
  return rounded !== 0 && Math.abs(rounded) < 0.0001 ? rounded.toExponential() : `${rounded}`;
}

/** Rows of cells as aligned lines: labels on the left, figures on the right. */
export function aligned(rows: string[][]): Promise<string[]> {
  return alignRows(
    rows.map((row) => row.map(visible)),
    (column) => column > 0,
  );
}

// Papa Parse's own guess looks at ten lines, which in a download are often prose, and prefers decimal commas.
import { headOf, isComment, isValue, usualWidth } from "./rows.js";
import { MAX_ROW_CHARACTERS, splitRows } from "./split.js";
import type { Text } from "./text.js";

/** Enough to outnumber any prose above the table. */
const SAMPLE_LINES = 120;
const SAMPLE_CHARACTERS = 50_000;
/** However long they are. */
const MIN_SAMPLE_LINES = 5;
const PROBED_CELLS = 20;

interface Trial {
  separator: string;
  /** The share of lines that it splits into the usual number of cells. */
  evenness: number;
  /** How many numbers and dates it gives in a few of those. */
  values: number;
}

function sampleOf(text: Text): string {
  const lines: string[] = [];
  let characters = 0;
  let rest = "";
  for (const piece of text()) {
    const parts = piece.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? "";
    for (const line of parts) {
      if (!line.trim() || isComment({ cells: [line], line: 0 })) continue;
      lines.push(line);
      characters += line.length;
      const isEnough = lines.length >= (characters > SAMPLE_CHARACTERS ? MIN_SAMPLE_LINES : SAMPLE_LINES);
      if (isEnough) return lines.join("\n");
    }
    if (rest.length > MAX_ROW_CHARACTERS) break;
  }
  return [...lines, rest].join("\n");
}

function attempt(sample: string, separator: string): Trial {
  const rows = sample.includes(separator)
    ? headOf(
        splitRows(
          () => [sample],
          separator,
          () => {},
        ),
      )
    : [];
  const width = usualWidth(rows);
  const even = width > 1 ? rows.filter(({ cells }) => cells.length === width) : [];
  const cells = even
    .slice(even.length >> 1)
    .slice(0, MIN_SAMPLE_LINES)
    .flatMap((row) => row.cells.slice(0, PROBED_CELLS));
  return { separator, evenness: even.length / (rows.length || 1), values: cells.filter(isValue).length };
}

/** A tab is hardly ever part of a cell, and a space often is. Among the rest, the right one gives most values. */
export function guessSeparator(text: Text): string {
  const sample = sampleOf(text);
  const trials = ["\t", ";", "|", ","].map((separator) => attempt(sample, separator));
  const even = trials.filter(({ evenness }) => evenness >= 0.5);
  if (even[0]?.separator === "\t") return "\t";
  // Decimal commas give as many values as the true separator does, so that a tie goes to the earlier.
  if (even.length > 0)
    return even.sort((a, b) => b.values - a.values || (a.values ? 0 : b.evenness - a.evenness))[0].separator;
  const [best] = [...trials, attempt(sample, " ")].sort((a, b) => b.evenness - a.evenness);
  return best.evenness > 0 ? best.separator : ",";
}

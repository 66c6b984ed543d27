import { grouped, quoted } from "@causeflow/core";
import type { Column } from "../table.js";
import { allWhole, countDistinct } from "../vectors.js";
import { type Cell, type CellFormat, isMissingNumber, type Locate, UNSAVED_FORMULA } from "./cell.js";
import { datesFromNumbers, datesFromText } from "./date-column.js";
import { durationsFromText } from "./durations.js";
import { isNumber, parseNumber } from "./numbers.js";
import { amountsFromText, textColumn } from "./text-column.js";

/** Whole numbers with words among them are labels (chromosomes 1 to 22, X and Y) up to this many distinct ones. */
const MAX_LABELS = 30;
/** Words as rare as this among whole numbers are slips, not labels. */
const SLIP_SHARE = 0.01;
const NAMED_STRAYS = 3;

/** Takes a column's cells one at a time, and keeps only their numbers and a little evidence on the rest. */
export class ColumnScan {
  private values: Float64Array;
  private length = 0;
  private numbers = 0;
  private words = 0;
  /** The first row of each of the first few distinct words. */
  private strays?: Map<Cell, number>;
  private percents = 0;
  private firstPercent = -1;

  constructor(
    private readonly name: string,
    private readonly format: CellFormat,
    expectedRows: number,
  ) {
    this.values = new Float64Array(expectedRows);
  }

  add(cell: Cell): void {
    if (this.length === this.values.length) this.grow();
    // Labels repeat, and need to be told from numbers and gaps only once.
    if (this.strays?.has(cell)) {
      this.words++;
      this.values[this.length++] = Number.NaN;
      return;
    }
    const { decimal, missing } = this.format;
    let value = parseNumber(cell, decimal);
    if (missing.size > 0 && (missing.has(cell) || missing.has(value))) value = Number.NaN;
    else if (Number.isNaN(value)) this.addWord(cell);
    else {
      this.numbers++;
      if (value !== 0 && typeof cell === "string" && cell.includes("%") && this.percents++ === 0) {
        this.firstPercent = this.length;
      }
    }
    this.values[this.length++] = value;
  }

  /** The column, unless it holds text, for which its cells are needed again. */
  finish(locate: Locate): Column | undefined {
    const { name } = this;
    if (this.length < this.values.length) this.values = this.values.slice(0, this.length);
    const { values } = this;
    const unsaved = this.strays?.get(UNSAVED_FORMULA);
    if (unsaved !== undefined) {
      const fault = `Column ${quoted(name)} has a formula with no saved result on ${locate(unsaved)}. Open the workbook in a spreadsheet and save it, or leave the column out with --exclude.`;
      return { name, type: "number", values, fault };
    }
    if (this.format.text.has(name)) return undefined;
    if (this.words > 0) {
      return this.isMeantAsNumbers() ? { name, type: "number", values, fault: this.strayFault(locate) } : undefined;
    }
    if (this.percents > 0 && values.filter((value) => value).length > this.percents) {
      const fault = `Column ${quoted(name)} has a percent sign on ${locate(this.firstPercent)}, but not on all its numbers. Write them all one way.`;
      return { name, type: "number", values, fault };
    }
    return datesFromNumbers(name, values) ?? { name, type: "number", values };
  }

  private grow(): void {
    const larger = new Float64Array(Math.ceil(1.5 * this.length) + 16);
    larger.set(this.values);
    this.values = larger;
  }

  private addWord(cell: Cell): void {
    if (isMissingNumber(cell)) return;
    this.words++;
    this.strays ??= new Map();
    if (this.strays.size <= MAX_LABELS && !this.strays.has(cell)) this.strays.set(cell, this.length);
  }

  private isMeantAsNumbers(): boolean {
    const { values, numbers, words } = this;
    const strays = [...(this.strays?.keys() ?? [])];
    const hasManyWords = strays.length > MAX_LABELS;
    // Numbers with the other decimal mark must not pass for labels.
    if (hasManyWords && strays.every(isNumber)) return true;
    if (numbers > words && words <= Math.max(1, SLIP_SHARE * numbers)) return true;
    const areWhole = allWhole(values);
    const hasManyNumbers = countDistinct(values, MAX_LABELS + 1) > (areWhole ? MAX_LABELS : MAX_LABELS / 3);
    // Many words among whole numbers are codes, such as tickets; a few that repeat are marks, such as "<LOD".
    return hasManyNumbers && (!hasManyWords || (!areWhole && numbers > words));
  }

  private strayFault(locate: Locate): string {
    const strays = [...(this.strays ?? [])].slice(0, NAMED_STRAYS);
    const places = strays.map(([cell, row]) => `${locate(row)} has ${quoted(cell)}`).join(", ");
    const rest = this.words > strays.length ? ` (${grouped(this.words)} such cells in all)` : "";
    const remedy = isNumber(strays[0][0])
      ? `Use one decimal mark throughout: the file was read with --decimal ${this.format.decimal}.`
      : "Correct the cell, name it with --missing if it marks a missing value, or read the column as text with --text.";
    return `Column ${quoted(this.name)} holds numbers, but ${places}${rest}. ${remedy}`;
  }
}

/** A column whose cells are not numbers: dates, amounts with a unit, or plain text. */
export function columnOfWords(name: string, cells: readonly Cell[], format: CellFormat, locate: Locate): Column {
  const column = textColumn(name, cells, format);
  if (format.text.has(name)) return column;
  return (
    datesFromText(column, locate, format.dateOrder) ??
    durationsFromText(column, locate) ??
    amountsFromText(column, format, locate) ??
    column
  );
}

export function columnOf(name: string, cells: readonly Cell[], format: CellFormat, locate: Locate): Column {
  const scan = new ColumnScan(name, format, cells.length);
  for (const cell of cells) scan.add(cell);
  return scan.finish(locate) ?? columnOfWords(name, cells, format, locate);
}

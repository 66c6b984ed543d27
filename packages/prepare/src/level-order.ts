// Numbers the levels of categorical variables in an order that owes nothing to their names or to the rows' order.
import { censusOf, decoded, sequence } from "@causeflow/core";
import { rowsWhere } from "@causeflow/read";
import { mix } from "./hash.js";

/** More levels than this tie only in a balanced design, where they are interchangeable and any may go first. */
const MAX_TRIALS = 6;
/** Each break passes over all the rows. More ties than this are among hundreds of like batches, whose order is moot. */
const MAX_BREAKS = 200;

/** A categorical variable's codes (-1 in missing cells), and for each level a hash of all that is known to set it apart. */
interface Colouring {
  codes: Int32Array;
  colours: Int32Array;
}

/** One round of colour refinement: a row takes on its levels' colours, and a level those of its rows. */
function refine(colourings: Colouring[], rowClasses: Int32Array): void {
  const rowColours = rowClasses.slice();
  for (const { codes, colours } of colourings) {
    for (let row = 0; row < codes.length; row++) {
      rowColours[row] = mix(rowColours[row], codes[row] < 0 ? -1 : colours[codes[row]]);
    }
  }
  for (const { codes, colours } of colourings) {
    colours.set(colours.map((colour) => mix(colour, 0)));
    for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) colours[codes[row]] += rowColours[row];
  }
}

function countColours(colourings: Colouring[]): number {
  return colourings.reduce((sum, { colours }) => sum + new Set(colours).size, 0);
}

function refineFully(colourings: Colouring[], rowClasses: Int32Array): void {
  const levels = colourings.reduce((sum, { colours }) => sum + colours.length, 0);
  for (let before = -1, after = countColours(colourings); after > before && after < levels; ) {
    refine(colourings, rowClasses);
    [before, after] = [after, countColours(colourings)];
  }
}

function tiedLevels({ colours }: Colouring): Int32Array {
  const tied = colours.toSorted().find((colour, position, sorted) => colour === sorted[position - 1]);
  return rowsWhere(colours.length, (level) => colours[level] === tied);
}

/** Sets one of the tied levels apart: the one after which the colours add up to least, which no name affects. */
function breakTie(colourings: Colouring[], variable: number, levels: Int32Array, rowClasses: Int32Array): Colouring[] {
  const trials = Array.from(levels.subarray(0, MAX_TRIALS), (level) => {
    const trial = colourings.map(({ codes, colours }) => ({ codes, colours: colours.slice() }));
    trial[variable].colours[level]++;
    refineFully(trial, rowClasses);
    return { trial, sum: trial.reduce((sum, { colours }) => colours.reduce((part, colour) => part + colour, sum), 0) };
  });
  return trials.sort((a, b) => a.sum - b.sum)[0].trial;
}

/** Each variable's values as codes from 0. `rowClasses` numbers the rows alike where all else about them is equal. */
export function canonicalCodes(variables: readonly Float64Array[], rowClasses: Int32Array): Float64Array[] {
  let colourings: Colouring[] = variables.map(censusOf).map(({ codes, levels }) => ({
    codes,
    colours: new Int32Array(levels.length),
  }));
  refineFully(colourings, rowClasses);
  for (let variable = 0, breaks = 0; variable < colourings.length; ) {
    const levels = tiedLevels(colourings[variable]);
    if (levels.length === 0 || ++breaks > MAX_BREAKS) variable++;
    else colourings = breakTie(colourings, variable, levels, rowClasses);
  }
  return colourings.map(({ codes, colours }) => {
    const order = sequence(colours.length).sort((a, b) => colours[a] - colours[b]);
    const positions = new Float64Array(order.length);
    for (const [position, level] of order.entries()) positions[level] = position;
    return decoded(codes, positions);
  });
}

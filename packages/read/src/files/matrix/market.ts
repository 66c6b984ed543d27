// The Matrix Market format, parsed as bytes: such files run to gigabytes.
import { grouped, InputError } from "@causeflow/core";
import type { Chunks } from "../platform.js";
import { BLOCK_ENTRIES, type Block, createBlock } from "./matrix.js";

const [NEWLINE, SPACE, PERCENT, POINT, ZERO, NINE] = [..."\n %.09"].map((character) => character.charCodeAt(0));
/** No line of three numbers, and no comment, is longer. */
const MAX_LINE_BYTES = 2 ** 20;
/** A double holds any whole number of this many digits. */
const EXACT_DIGITS = 15;

/** SciPy adds unsigned integers to the specification's fields. */
const BANNER = /^%%MatrixMarket\s+matrix\s+(coordinate|array)\s+((?:unsigned-)?integer|real|double|pattern)\s+general/i;

export interface MarketHeader {
  rows: number;
  columns: number;
  entries: number;
  /** The numbers on a line: an array's value, column by column; a pattern's row and column; or all three. */
  width: number;
  /** The line that holds the sizes. */
  line: number;
}

/** The content in pieces that end where a line does. */
async function* wholeLines(chunks: Chunks): Chunks {
  let rest = new Uint8Array(0);
  for await (const chunk of chunks) {
    const piece = new Uint8Array(rest.length + chunk.length);
    piece.set(rest);
    piece.set(chunk, rest.length);
    const end = piece.lastIndexOf(NEWLINE) + 1;
    rest = piece.subarray(end);
    if (rest.length > MAX_LINE_BYTES) throw new InputError("The Matrix Market file has a line that never ends.");
    yield piece.subarray(0, end);
  }
  yield Uint8Array.from([...rest, NEWLINE]);
}

export async function readMarketHeader(chunks: Chunks): Promise<MarketHeader> {
  const decoder = new TextDecoder();
  let width = 3;
  let line = 0;
  for await (const piece of wholeLines(chunks)) {
    for (const text of decoder.decode(piece).split("\n").slice(0, -1)) {
      if (++line === 1) {
        const [, form, field] = BANNER.exec(text.toLowerCase()) ?? [];
        if (!field) throw new InputError('A Matrix Market file must hold a "general" matrix of real or whole numbers.');
        width = form === "array" ? 1 : field === "pattern" ? 2 : 3;
      } else if (text.trim() && text.charCodeAt(0) !== PERCENT) {
        const sizes = text.trim().split(/\s+/).map(Number);
        const isSize =
          sizes.length === (width === 1 ? 2 : 3) && sizes.every((size) => Number.isInteger(size) && size >= 0);
        if (!isSize) throw new InputError(`Line ${line} must give the matrix's size.`);
        const [rows, columns, entries = rows * columns] = sizes;
        return { rows, columns, entries, width, line };
      }
    }
  }
  throw new InputError("The Matrix Market file ends before its first entry.");
}

/** Puts the first few numbers of the line at `start` in `numbers`, and how many it has in the last place. */
function parseLine(bytes: Uint8Array, start: number, numbers: Float64Array): number {
  let position = start;
  let count = 0;
  for (let code = bytes[position]; code !== NEWLINE; code = bytes[position]) {
    if (code <= SPACE) {
      position++;
      continue;
    }
    const first = position;
    let value = 0;
    for (; code >= ZERO && code <= NINE; code = bytes[++position]) value = 10 * value + code - ZERO;
    if (code === POINT) for (code = bytes[++position]; code === ZERO; ) code = bytes[++position];
    if (code > SPACE || position - first > EXACT_DIGITS) {
      let text = "";
      for (position = first; bytes[position] > SPACE; position++) text += String.fromCharCode(bytes[position]);
      value = Number(text);
    }
    if (count < 3) numbers[count] = value;
    count++;
  }
  numbers[3] = count;
  return position + 1;
}

export async function* marketBlocks(chunks: Chunks, header: MarketHeader, genesInRows: boolean): AsyncIterable<Block> {
  const block = createBlock();
  const [rows, columns] = genesInRows ? [block.genes, block.cells] : [block.cells, block.genes];
  const numbers = new Float64Array(4);
  const { width } = header;
  let line = 0;
  let entries = 0;
  /** Parses until the piece is used up or the block is full. */
  const fill = (piece: Uint8Array, start: number): number => {
    let position = start;
    while (position < piece.length && block.length < BLOCK_ENTRIES) {
      const isComment = piece[position] === PERCENT;
      position = parseLine(piece, position, numbers);
      if (++line <= header.line || isComment || numbers[3] === 0) continue;
      if (width === 1) {
        const place = entries + block.length;
        numbers[2] = numbers[0];
        numbers[0] = (place % header.rows) + 1;
        numbers[1] = Math.floor(place / header.rows) + 1;
      }
      const row = numbers[0] | 0;
      const column = numbers[1] | 0;
      const value = width === 2 ? 1 : numbers[2];
      const isInside = row >= 1 && row <= header.rows && column >= 1 && column <= header.columns;
      if (!isInside || numbers[3] !== width || row !== numbers[0] || column !== numbers[1] || !Number.isFinite(value)) {
        throw new InputError(`Line ${line} of the matrix is not an entry within its size.`);
      }
      rows[block.length] = row - 1;
      columns[block.length] = column - 1;
      block.values[block.length++] = value;
    }
    return position;
  };
  for await (const piece of wholeLines(chunks)) {
    for (let position = 0; position < piece.length; block.length = 0) {
      position = fill(piece, position);
      entries += block.length;
      yield block;
    }
  }
  if (entries !== header.entries) {
    throw new InputError(
      `The matrix should have ${grouped(header.entries)} entries, but has ${grouped(entries)}. Was its download cut short?`,
    );
  }
}

// Cells that a download filled in: a price carried over days without trading, or back to before its listing.
import { counted, extent, type Notice, noticeAbout } from "@causeflow/core";
import { countDistinct } from "@causeflow/read";
import { type Frame, filterRows, type KindedColumn } from "./frame.js";
import { continues, DAY, gapsOf, rhythmOf, type Timeline } from "./steps.js";

/** What a cell shows: nothing, that nothing changed, or a move. */
const [EMPTY, STILL, MOVED] = [0, 1, 2];
/** A market is closed on a weekday if it moves on fewer of them than this, and open if on more than half. */
const CLOSED_SHARE = 0.05;
const MIN_OPEN_WEEKDAYS = 4;
/** Stillness is filled in where chance would give it less often than this. */
const CHANCE = 0.005;
/** Nine holidays a year are seven times that share of the rows. */
const HOLIDAY_EXCESS = 3;
/** Coarse prices stand still for a few days of their own accord. */
const MIN_INNER_RUN = 10;
/** Rows on either side that show how often prices stood still at the time: ticks were coarser once. */
const WINDOW = 40;
/** A column with no more values than this stands still as a matter of course. */
const FEW_VALUES = 10;

interface Track {
  column: KindedColumn;
  isLevel: boolean;
  states: Uint8Array;
}

/** A level stands still where it repeats, and a return where it is zero. */
function trackOf(column: KindedColumn, isLevel: boolean, timeline: Timeline): Track[] {
  const { values } = column;
  if (!isLevel && !((values.includes(0) || values.includes(Number.NaN)) && extent(values)[0] < 0)) return [];
  if (countDistinct(values, FEW_VALUES + 1) <= FEW_VALUES) return [];
  const states = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const isStill = isLevel ? values[row] === values[row - 1] && continues(timeline, row) : values[row] === 0;
    states[row] = Number.isNaN(values[row]) ? EMPTY : isStill ? STILL : MOVED;
  }
  return [{ column, isLevel, states }];
}

function weekdayOf(time: number): number {
  return ((Math.floor(time / DAY) % 7) + 7) % 7;
}

/** The days of the week on which some column never moves, though it does on the others. */
function closedWeekdays(tracks: Track[], { times }: Timeline): Set<number> {
  const weekdays = Uint8Array.from(times, weekdayOf);
  return new Set(
    tracks.flatMap(({ states }) => {
      const [rows, moves] = [new Int32Array(7), new Int32Array(7)];
      for (let row = states.indexOf(MOVED), last = states.lastIndexOf(MOVED); row >= 0 && row <= last; row++) {
        rows[weekdays[row]]++;
        if (states[row] === MOVED) moves[weekdays[row]]++;
      }
      const days = [...rows.keys()];
      if (days.filter((day) => 2 * moves[day] > rows[day]).length < MIN_OPEN_WEEKDAYS) return [];
      return days.filter((day) => rows[day] * CLOSED_SHARE >= 0.5 && moves[day] < CLOSED_SHARE * rows[day]);
    }),
  );
}

/** The rows of runs that are too long for a column that otherwise seldom stands still. */
function longRuns({ column: { values }, isLevel, states }: Track, timeline: Timeline): number[] {
  const runs: [start: number, end: number][] = [];
  let moves = 0;
  for (let row = 0; row < states.length; row++) {
    if (states[row] === MOVED) moves++;
    if (states[row] !== STILL) continue;
    if (states[row - 1] === STILL) runs[runs.length - 1][1]++;
    else runs.push([row, row + 1]);
  }
  const rate = runs.length / (moves + 1);
  return runs.flatMap(([start, end]) => {
    const first = isLevel ? start - 1 : start;
    const isLeading = !continues(timeline, first) || states[first - 1] === EMPTY;
    const isOuter = isLeading || end === states.length || !continues(timeline, end);
    const chance = rate ** (end - start) * (isOuter ? 1 : moves);
    if (2 * rate > 1 || chance > CHANCE || end - start < (isOuter ? 2 : MIN_INNER_RUN)) return [];
    // The true price is the last of those filled backwards, and the first of those carried forward. Zero is none.
    const [from, to] = values[start] === 0 ? [first, end] : isLeading ? [first, end - 1] : [start, end];
    return Array.from({ length: to - from }, (_, at) => from + at);
  });
}

/** The rows on which more columns stand still at once than chance allows, as on one country's holiday. */
function holidays(tracks: Track[], rows: number): { row: number; isWhole: boolean }[] {
  const [stills, cells] = [new Int32Array(rows + 1), new Int32Array(rows + 1)];
  for (const { states } of tracks) {
    for (let row = 0; row < rows; row++) {
      if (states[row] === STILL) stills[row + 1]++;
      if (states[row] !== EMPTY) cells[row + 1]++;
    }
  }
  for (const sums of [stills, cells]) for (let row = 0; row < rows; row++) sums[row + 1] += sums[row];
  const found = [];
  for (let row = 0; row < rows; row++) {
    const [still, present] = [stills[row + 1] - stills[row], cells[row + 1] - cells[row]];
    if (still < 2) continue;
    const [from, to] = [Math.max(0, row - WINDOW), Math.min(rows, row + WINDOW + 1)];
    const rate = (stills[to] - stills[from] - still + 1) / (cells[to] - cells[from] - present + 1);
    let logChance = 0;
    for (let at = 0; at < still; at++) logChance += Math.log((rate * (present - at)) / (at + 1));
    if (logChance < Math.log(CHANCE)) found.push({ row, isWhole: still === present, logChance });
  }
  // Chance alone gives a few such rows in a long series. Holidays are more, or plainer.
  const areMany = found.length > HOLIDAY_EXCESS * CHANCE * rows;
  return found.filter(({ logChance }) => areMany || logChance < Math.log(CHANCE / rows));
}

/** A frame in series order without the rows on which nothing traded, and with other filled cells missing. */
export function withoutFilled(frame: Frame, levels: ReadonlySet<string>, timeline: Timeline, notices: Notice[]): Frame {
  const tracks = frame.columns
    .filter(({ kind, type, fixed }) => kind === "continuous" && type === "number" && !fixed)
    .flatMap((column) => trackOf(column, levels.has(column.name), timeline));
  if (!tracks.some(({ states }) => states.includes(STILL) || states.includes(EMPTY))) return frame;
  const isDaily = timeline.isDate && rhythmOf(gapsOf(timeline)).usual <= DAY;
  const weekdays = isDaily ? closedWeekdays(tracks, timeline) : new Set();
  const closed = Uint8Array.from(timeline.times, (time) => Number(weekdays.has(weekdayOf(time))));
  const blanked = new Map<string, Float64Array>();
  const blank = ({ column: { name, values }, states }: Track, row: number): void => {
    if (!blanked.has(name)) blanked.set(name, values.slice());
    (blanked.get(name) as Float64Array)[row] = Number.NaN;
    states[row] = EMPTY;
  };
  for (const track of tracks) {
    for (const row of longRuns(track, timeline)) blank(track, row);
    if (weekdays.size > 0) for (let row = 0; row < closed.length; row++) if (closed[row]) track.states[row] = EMPTY;
  }
  for (const { row, isWhole } of holidays(tracks, closed.length)) {
    if (isWhole) closed[row] = 1;
    else for (const track of tracks) if (track.states[row] === STILL) blank(track, row);
  }
  const columns = frame.columns.map((column) => ({ ...column, values: blanked.get(column.name) ?? column.values }));
  const open = filterRows({ ...frame, columns }, (row) => !closed[row]);
  const lost = closed.length - open.sourceRows.length;
  const message = `Left out ${counted(lost, "row")} of weekends and holidays, on which values were carried forward or absent.`;
  if (lost > 0) notices.push({ code: "closed-days", message, columns: [] });
  notices.push(
    ...noticeAbout("filled", "Values that were only carried forward or back are taken as missing", [...blanked.keys()]),
  );
  return open;
}

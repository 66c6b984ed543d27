import { InputError } from "./errors.js";
import type { NoticeCode } from "./notices/catalogue.js";
import type { Notice } from "./result.js";

const LISTED_ITEMS = 6;
const LISTED_FAULTS = 20;
const QUOTED_CHARACTERS = 60;

/** "1 row", "1,200 rows". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Not `toLocaleString`, whose first call loads locale data and slows every start. */
export function grouped(count: number): string {
  return `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

export function quoted(cell: string | number): string {
  const text = `${cell}`;
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}...` : text);
}

/** The first few names in quotes, and how many more there are. */
export function listed(names: readonly string[], most = LISTED_ITEMS, show: (name: string) => string = quoted): string {
  const shown = names.slice(0, most).map(show).join(", ");
  return names.length > most ? `${shown} and ${grouped(names.length - most)} more` : shown;
}

export function unknownColumn(wanted: string, names: readonly string[]): string {
  const loosely = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const near = names.find((name) => loosely(name) === loosely(wanted));
  const hint = near === undefined ? `The columns are ${listed(names)}.` : `Did you mean ${quoted(near)}?`;
  return `There is no column ${quoted(wanted)}. ${hint}`;
}

/** One notice that ends with the columns' names, or none if there are no columns. */
export function noticeAbout(code: NoticeCode, lead: string, columns: string[]): Notice[] {
  return columns.length === 0 ? [] : [{ code, message: `${lead}: ${listed(columns)}.`, columns }];
}

/** Throws one error that holds all the faults, if there are any. */
export function refuseAll(faults: readonly string[]): void {
  if (faults.length === 0) return;
  const rest = faults.length > LISTED_FAULTS ? [`...and ${counted(faults.length - LISTED_FAULTS, "more fault")}.`] : [];
  throw new InputError([...faults.slice(0, LISTED_FAULTS), ...rest].join("\n"));
}

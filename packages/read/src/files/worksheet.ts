// What the workbook library passes over in silence: hidden sheets, merged cells, durations, and formulas that were never worked out.
import { strFromU8, unzipSync } from "fflate";

const BUILT_IN_ELAPSED = "46";
/** A cell's attributes and, after any formula, its value. */
const VALUE_CELL = /<(?:\w+:)?c(\s[^>]*)>\s*(?:<(?:\w+:)?f\b[^>]*?(?:\/>|>[^<]*<\/[^>]*>)\s*)?<(?:\w+:)?v>([^<]+)/g;

export type Place = [row: number, column: number];

export interface SheetMarks {
  /** The first and the last cell of each merged range. */
  merged: [Place, Place][];
  unsaved: Place[];
  /** The cells that are shown as elapsed time, which the library takes for dates, with their days. */
  elapsed: [Place, number][];
}

function partOf(archive: Uint8Array, path: string): string {
  const [part] = Object.values(unzipSync(archive, { filter: ({ name }) => name === path }));
  return part ? strFromU8(part) : "";
}

function tagsIn(xml: string, name: string): string[] {
  return xml.match(new RegExp(`<(\\w+:)?${name}\\s("[^"]*"|[^">])*>`, "g")) ?? [];
}

function attributeOf(tag: string, name: string): string {
  return new RegExp(`[\\s:]${name}=["']([^"']*)`).exec(tag)?.[1] ?? "";
}

/** "B3" is [2, 1]. */
function placeOf(address: string): Place {
  const [, letters = "", digits] = /([A-Z]+)\$?(\d+)/.exec(address) ?? [];
  return [Number(digits) - 1, [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0) - 1];
}

/** The workbook's sheets, in order. */
export function listSheets(archive: Uint8Array): { isHidden: boolean; path: string }[] {
  const relations = tagsIn(partOf(archive, "xl/_rels/workbook.xml.rels"), "Relationship");
  const targets = new Map(relations.map((tag) => [attributeOf(tag, "Id"), attributeOf(tag, "Target")]));
  return tagsIn(partOf(archive, "xl/workbook.xml"), "sheet").map((tag) => {
    const target = targets.get(attributeOf(tag, "id")) ?? "";
    return {
      isHidden: /hidden/i.test(attributeOf(tag, "state")),
      path: target.startsWith("/") ? target.slice(1) : `xl/${target}`,
    };
  });
}

/** The styles whose number format has hours, minutes or seconds in square brackets, as the built-in `[h]:mm:ss` does. */
function elapsedStyles(archive: Uint8Array): Set<string> {
  const xml = partOf(archive, "xl/styles.xml");
  const own = tagsIn(xml, "numFmt").filter((tag) => /\[(h+|m+|s+)\]/i.test(tag));
  const formats = new Set([BUILT_IN_ELAPSED, ...own.map((tag) => attributeOf(tag, "numFmtId"))]);
  const styles = tagsIn(xml.split(/<\/?(?:\w+:)?cellXfs\b/)[1] ?? "", "xf");
  return new Set(styles.flatMap((tag, style) => (formats.has(attributeOf(tag, "numFmtId")) ? `${style}` : [])));
}

function elapsedCells(xml: string, styles: Set<string>): SheetMarks["elapsed"] {
  const found: SheetMarks["elapsed"] = [];
  if (styles.size === 0) return found;
  for (const [, tag, value] of xml.matchAll(VALUE_CELL)) {
    const isNumber = ["", "n"].includes(attributeOf(tag, "t")) && Number.isFinite(Number(value));
    if (isNumber && styles.has(attributeOf(tag, "s"))) found.push([placeOf(attributeOf(tag, "r")), Number(value)]);
  }
  return found;
}

export function marksOf(archive: Uint8Array, path: string): SheetMarks {
  const xml = partOf(archive, path);
  const formulas = xml.matchAll(
    /<(?:\w+:)?c(\s[^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:\/>|>[^<]*<\/[^>]*>)\s*(<(?:\w+:)?v\b[^>]*>([^<]*))?/g,
  );
  // A formula whose result is "" has an empty value and the type of a text.
  const unsaved = [...formulas].filter(
    ([, tag, element, value]) => !value?.trim() && !(element && attributeOf(tag, "t") === "str"),
  );
  return {
    merged: tagsIn(xml, "mergeCell").map((tag) => {
      const [first, last = first] = attributeOf(tag, "ref").split(":");
      return [placeOf(first), placeOf(last)];
    }),
    elapsed: elapsedCells(xml, elapsedStyles(archive)),
    unsaved: unsaved.map(([, tag]) => placeOf(attributeOf(tag, "r"))),
  };
}

import { readFileSync } from "node:fs";
import { createRandom } from "@causeflow/numerics";
import { readersOn, WEB_PLATFORM } from "../src/index.js";

export const saved = (content, name = "") => new File([content], name);

export const { readTable, readTableLeniently, readText } = readersOn(WEB_PLATFORM);

export const read = (content, options?) => readTable(saved(content), options);

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export const joined = (rows, separator = ",") => rows.map((cells) => `${cells.join(separator)}\n`).join("");

export const day = (offset) => new Date(Date.UTC(2020, 0, 1 + offset)).toISOString().slice(0, 10);

export function noise(rows, seed) {
  const random = createRandom(seed);
  return times(rows, () => random.gaussian());
}

export function pricesFrom(returns) {
  let level = 100;
  return returns.map((change) => {
    level *= Math.exp(0.01 * change);
    return level;
  });
}

/** A table as plain columns: numbers, texts and ISO days, with null for a missing cell. */
export function plain({ columns }) {
  const show = ({ type, levels }, value) => {
    if (Number.isNaN(value)) return null;
    if (type === "date") return new Date(value).toISOString().replace("T00:00:00.000Z", "");
    return levels ? levels[value] : value;
  };
  return Object.fromEntries(
    columns.map((column) => [column.name, Array.from(column.values, (value) => show(column, value))]),
  );
}

export const namesIn = ({ dataset }) => dataset.variables.map(({ name }) => name);

export const noticed = ({ notices }, code) =>
  notices.filter((notice) => notice.code === code).flatMap(({ columns }) => columns);

/** A prepared variable's values in the caller's row order. */
export function inSourceOrder({ dataset, sourceRows }, name) {
  const { values } = dataset.variables.find((variable) => variable.name === name);
  return Array.from(sourceRows, (source, row) => [source, values[row]])
    .sort((a, b) => a[0] - b[0])
    .map(([, value]) => value);
}

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

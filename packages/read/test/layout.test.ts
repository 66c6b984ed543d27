import { createRandom } from "@causeflow/numerics";
import { expect, it } from "vitest";
import { day, joined, plain, read, times } from "./helpers.js";

const MAKERS = {
  level: (random) => Number(random.gaussian().toFixed(4)),
  count: (random) => random.below(900),
  late: (random, row) => (row < 8 ? null : Number(random.gaussian().toFixed(4))),
  group: (random) => ["New York", "west", "a b c"][random.below(3)],
  when: (_, row) => day(row),
};
const ABOVE = [
  [],
  [["Trial 4"]],
  [["Trial 4"], []],
  [["Results of May, as exported"], ["by the lab"], []],
  [["Source", "Lab A"], ["Rows", 25], []],
  [["# made today"]],
];
const BELOW = [[], [[]], [[], ["Source: the lab"]], [[], ["Notes"], ["1. All rounded"]], [[], ["Rows", 25]]];

function scenario(seed) {
  const random = createRandom(seed);
  const pick = (choices) => choices[random.below(choices.length)];
  const kinds = random.shuffled(["level", ...times(1 + random.below(3), () => pick(Object.keys(MAKERS)))]);
  const columns = Object.fromEntries(
    kinds.map((kind, at) => [`${kind}${at}`, times(25, (row) => MAKERS[kind](random, row))]),
  );
  const [separator, gap, labelled, padded] = [pick([",", ";", "\t"]), pick(["", "NA"]), pick([0, 1]), pick([0, 1])];
  const spell = (value) =>
    separator === ";" && typeof value === "number" ? `${value}`.replace(".", ",") : (value ?? gap);
  const table = [
    Object.keys(columns),
    ...times(25, (row) => Object.values(columns).map((values) => spell(values[row]))),
  ].map((cells, row) => (labelled ? [row ? `s${row}` : "", ...cells] : cells));
  const pad = (cells) => (padded ? table[0].map((_, at) => cells[at] ?? "") : cells);
  const quote = (cell) => (`${cell}`.includes(separator) ? `"${cell}"` : cell);
  const rows = [...pick(ABOVE).map(pad), ...table, ...pick(BELOW).map(pad)];
  return {
    columns,
    text: joined(
      rows.map((cells) => cells.map(quote)),
      separator,
    ),
  };
}

it("finds the table under any mix of titles, footers, row names, separators and column types", async () => {
  const wrong = [];
  for (let seed = 0; seed < 600; seed++) {
    const { columns, text } = scenario(seed);
    const found = await read(text).then(plain, ({ message }) => message);
    if (JSON.stringify(found) !== JSON.stringify(columns)) wrong.push({ text, found });
  }
  expect(wrong).toEqual([]);
});

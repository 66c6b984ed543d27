import { createRandom, mean } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { toTable } from "../../read/src/data.js";
import { Table } from "../../read/src/table.js";
import { correlation } from "../../read/src/vectors.js";
import { day, inSourceOrder, namesIn, noise, noticed, pricesFrom, times } from "../../read/test/helpers.js";
import { prepare, prepareColumns } from "../src/prepare.js";

const ROWS = 600;
const [x, y, z] = times(3, (seed) => noise(ROWS, seed));
const cycle = (levels, label = (level) => level) => times(ROWS, (row) => label(row % levels));
const named = (columns) => Object.fromEntries(columns.map((values, at) => [`g${at}`, values]));
const contextOf = ({ dataset }) => Object.fromEntries((dataset.context ?? []).map(({ name, kind }) => [name, kind]));
const covariate = (prepared) =>
  inSourceOrder({ ...prepared, dataset: { variables: prepared.dataset.context } }, prepared.dataset.context[0].name);

describe("covariates", () => {
  it("are batches where they could be, with every level kept", () => {
    const data = {
      x,
      y,
      lot: cycle(150, (level) => `b${level}`),
      k: cycle(12, (level) => level + 1),
      run: cycle(8, day),
      age: cycle(50, (level) => 20 + level),
      z,
    };
    const prepared = prepare(data, { adjust: ["lot", "k", "run", "age", "z"] });
    expect(prepared.nodes).toEqual(["x", "y"]);
    expect(contextOf(prepared)).toEqual({
      lot: "categorical",
      k: "categorical",
      run: "categorical",
      age: "continuous",
      z: "continuous",
    });
    expect(new Set(prepared.dataset.context.find(({ name }) => name === "lot").values)).toEqual(
      new Set(times(150, (code) => code)),
    );
    expect(() => prepare({ x, y, who: cycle(ROWS, (row) => `p${row}`) }, { adjust: ["who"] })).toThrow(
      /nothing to analyse/,
    );
  });

  it("include a column with too many levels to be a node, if it shifts the variables", () => {
    const lot = cycle(150, (level) => `b${level}`);
    const shifted = (values) => values.map((value, row) => value + z[row % 150]);
    expect(contextOf(prepare({ lot, x: shifted(x), y: shifted(y) }))).toEqual({ lot: "categorical" });
    expect(contextOf(prepare({ lot, x, y }))).toEqual({});
    expect(contextOf(prepare({ lot, x: shifted(x), y: shifted(y), age: cycle(150, (level) => z[level]) }))).toEqual({});
  });

  it("are transformed as variables are", () => {
    const prepared = prepare({ date: times(ROWS, day), x, y, index: pricesFrom(z) }, { adjust: ["index"] });
    expect(covariate(prepared)).toEqual(z.slice(1).map((change) => expect.closeTo(change / 100, 9)));
  });

  it("leave unlinked what they determine", () => {
    const data = { x, y, lot: cycle(12), site: cycle(3, (level) => "pqr"[level]) };
    expect(namesIn(prepare(data, { adjust: ["lot"] })).sort()).toEqual(["x", "y"]);
  });

  it("that average the variables give way to a factor, and true causes stay as they are", () => {
    const stocks = times(8, (at) => noise(ROWS, 10 + at).map((own, row) => own + (0.7 + 0.1 * at) * z[row]));
    const index = z.map((_, row) => mean(stocks.map((values) => values[row])));
    const prepared = prepare({ ...named(stocks), index }, { adjust: ["index"] });
    expect(namesIn(prepared)).toHaveLength(8);
    expect([prepared.dataset.context, prepared.dataset.hasFactor]).toEqual([[], true]);
    expect(covariate(prepare({ ...named(stocks), z }, { adjust: ["z"] }))).toEqual(z);
    const sum = x.map((value, row) => value + 2 * y[row]);
    expect(noticed(prepare({ x, y, z, sum }, { adjust: ["sum"] }), "not-adjusted")).toEqual(["sum"]);
  });

  it.each([2, 3, 4, 5, 6])("that cause %i variables stay, in any units and at any noise", (count) => {
    const noises = times(count, (at) => noise(ROWS, 20 + at));
    for (const size of [0.03, 0.1, 0.3, 1, 3]) {
      for (const unit of [1, -1, 3, 10]) {
        const effects = noises.map((own, at) => own.map((value, row) => unit ** at * (z[row] + size * value)));
        const prepared = prepare({ ...named(effects), age: z }, { adjust: ["age"], transform: "none" });
        expect(contextOf(prepared), `noise ${size}, unit ${unit}`).toEqual({ age: "continuous" });
      }
    }
  });

  it.each([3, 6, 40])("that average %i variables go, though they are a little off", (count) => {
    const stocks = times(count, (at) => noise(ROWS, 20 + at).map((own, row) => own + (0.5 + at / count) * z[row]));
    const index = x.map((error, row) => mean(stocks.map((values) => values[row])) + (0.2 * error) / Math.sqrt(count));
    expect(contextOf(prepare({ ...named(stocks), index }, { adjust: ["index"] }))).toEqual({});
  });

  it("are the sample sheet's columns that are neither chosen nor excluded", () => {
    const sheet = { batch: cycle(6), sex: cycle(2, (level) => "fm"[level]), who: cycle(ROWS, (row) => `p${row}`) };
    const table = new Table(
      toTable({ x, y, z, ...sheet }).columns.map((column) => ({ ...column, fromSampleSheet: column.name in sheet })),
    );
    const prepared = prepare(table, { columns: ["x", "y"] });
    expect([noticed(prepared, "adjusted"), noticed(prepared, "not-adjusted")]).toEqual([["batch", "sex"], ["who"]]);
    expect(contextOf(prepare(table, { columns: ["x", "sex"], exclude: ["batch"] }))).toEqual({});
  });
});

it("keeps every level of a condition as text, and drops the rows that have none", () => {
  const guide = cycle(300, (level) => (level === 7 ? null : 1000 + level));
  const prepared = prepare({ guide, a: pricesFrom(x), b: pricesFrom(y) }, { condition: "guide" });
  const { condition, ...rest } = prepared.dataset.design;
  expect([prepared.nodes, prepared.dataset.rows, rest]).toEqual([["a", "b"], ROWS - 2, {}]);
  expect(Array.from(condition.codes, (code) => condition.levels[code])).toEqual(
    Array.from(prepared.sourceRows, (row) => `${guide[row]}`),
  );
  expect(noticed(prepared, "dropped-rows")).toEqual(["guide"]);
});

describe("counts", () => {
  const random = createRandom(3);
  const poisson = (rate) => {
    let count = 0;
    for (let product = random.unit(); product > Math.exp(-rate); product *= random.unit()) count++;
    return count;
  };
  const gene = (level, spread) => z.map((depth) => poisson(level * Math.exp(0.6 * depth + spread * random.gaussian())));
  const genes = { ...named(times(40, (at) => gene(0.2 + at, 0))), wild: gene(1, 1), wilder: gene(2, 1) };
  const depth = z.map((_, row) => Object.values(genes).reduce((sum, counts) => sum + counts[row], 0));

  it.each(["auto", "log-cpm"])("have the depth of all genes as a covariate, under %s", (transform) => {
    const prepared = prepare({ ...genes, all: depth }, { columns: ["g0", "g1"], transform });
    if (transform === "log-cpm") expect(covariate(prepared)).toEqual(depth.map((total) => Math.log(total)));
    expect(correlation(Float64Array.from(covariate(prepared)), Float64Array.from(z))).toBeGreaterThan(0.98);
    expect(prepared.dataset.variables.map(({ kind, counted }) => [kind, counted])).toEqual(
      times(2, () => ["continuous", true]),
    );
    expect(prepareColumns(genes, ["g0", "g1"], { transform }).context).toEqual(prepared.dataset.context);
  });

  it("take the reader's depth where it dropped genes, and drop samples with none", () => {
    const totals = Float64Array.from(depth.with(0, 0));
    const table = toTable({ g1: genes.g1, g2: genes.g2 }).with({ depth: { totals, weighted: totals } });
    expect(covariate(prepare(table))).toEqual(depth.slice(1).map((total) => Math.log(total)));
  });

  it("may be chosen by a symbol that several genes share, or that the reader dropped", () => {
    const table = toTable(genes).with({
      aliases: new Map([
        ["twin", ["g1", "g2"]],
        ["gone", []],
      ]),
    });
    expect(prepare(table, { columns: ["twin"], exclude: ["gone"] }).nodes).toEqual(["g1", "g2"]);
  });

  it("are chosen by what they vary beyond their mean and the depth", () => {
    expect(prepare(genes, { topVariance: 2 }).nodes).toEqual(["wild", "wilder"]);
  });

  it("are not a few count columns, codes, questionnaires or daily cases", () => {
    const answers = (top) =>
      named(
        times(30, (at) =>
          noise(ROWS, at).map((own, row) => Math.max(0, Math.min(top, Math.round((top / 3) * (own + z[row]))))),
        ),
      );
    const tables = [
      { a: genes.g3, b: genes.g4, c: genes.g9, x },
      answers(2),
      answers(10),
      { date: times(ROWS, day), ...genes },
    ];
    for (const table of tables) expect(prepare(table).dataset.context).toBeUndefined();
    expect(prepare(genes, { transform: "none" }).dataset.context).toBeUndefined();
  });
});

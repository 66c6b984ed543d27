import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { inSourceOrder, namesIn, noise, noticed, times } from "../../read/test/helpers.js";
import { subsetRows } from "../src/canonical.js";
import { describeTable, prepare, prepareColumns } from "../src/prepare.js";

const [x, y, z] = times(3, (seed) => noise(200, seed));
const kinds = ({ dataset }) => Object.fromEntries(dataset.variables.map(({ name, kind }) => [name, kind]));
const rounded = (values, places) => values.map((value) => Number(value.toFixed(places)));
const wide = (count, rows) => Object.fromEntries(times(count, (at) => [`g${at}`, rounded(noise(rows, 100 + at), 3)]));
const sum = (...columns) => columns[0].map((_, row) => columns.reduce((total, values) => total + values[row], 0));

describe("the dataset", () => {
  it("owes nothing to the order of columns or rows, to units, or to the names of levels", () => {
    const property = fc.property(fc.nat(), fc.nat(2), fc.integer({ min: 2, max: 4 }), (seed, numeric, categorical) => {
      const random = createRandom(seed);
      const draw = (levels) => times(48, () => (random.unit() < 0.05 ? null : random.below(levels)));
      const numbers = times(numeric, () => draw(9));
      // Balanced, so that the levels' sizes cannot order them.
      const groups = times(categorical, (at) => random.shuffled(times(48, (row) => row % (2 + at))));
      const version = () => {
        const rows = random.shuffled(times(48, (row) => row));
        const unit = 10 ** (random.below(8) - 4);
        const labels = random.shuffled(["north", "south", "east", "west", "up"]);
        const columns = [
          ...numbers.map((values, at) => [`n${at}`, rows.map((row) => values[row] && values[row] * unit)]),
          ...groups.map((values, at) => [`c${at}`, rows.map((row) => labels[values[row]])]),
        ];
        return prepare(new Map(random.shuffled(columns))).dataset.variables.map(({ name, kind, values }) => ({
          name,
          values: kind === "continuous" ? values.map((value) => Math.round(value / unit)) : values,
        }));
      };
      expect(version()).toEqual(version());
    });
    fc.assert(property, { seed: 4, numRuns: 100 });
  });

  it("owes nothing to the names of columns, even where they hold the same values in other rows", () => {
    const property = fc.property(fc.nat(), fc.boolean(), (seed, hasOwnShapes) => {
      const random = createRandom(seed);
      const grid = times(60, (row) => row * row);
      const columns = [
        ...times(3, (at) => (hasOwnShapes ? noise(60, seed + at) : random.shuffled(grid))),
        ...times(3, () => random.shuffled(times(60, (row) => "pqr"[row % 3]))),
      ];
      const version = () => {
        const names = random.shuffled([..."abcdef"]);
        const rows = random.shuffled(times(60, (row) => row));
        const unit = 0.1 + random.unit();
        const cell = (value) => (typeof value === "string" ? value : unit * value + 32);
        const { dataset, sourceRows } = prepare(
          new Map(columns.map((values, at) => [names[at], rows.map((row) => cell(values[row]))])),
        );
        return [dataset.variables.map(({ name }) => names.indexOf(name)), sourceRows.map((row) => rows[row])];
      };
      expect(version()).toEqual(version());
    });
    fc.assert(property, { seed: 5, numRuns: 40 });
  });

  it("is the same for a full factorial design under any labels", () => {
    const design = (a, b) => ({ a: times(36, (row) => a[row % 3]), b: times(36, (row) => b[(row >> 1) % 2]) });
    expect(prepare(design("pqr", "uv")).dataset).toEqual(prepare(design("rpq", "vu")).dataset);
  });

  it("traces each row to its source, past empty rows", () => {
    const prepared = prepare({ y: y.with(3, null), x: x.with(3, null) });
    expect(inSourceOrder(prepared, "y")).toEqual(y.toSpliced(3, 1));
    const [{ values }] = prepared.dataset.variables;
    expect(values).toEqual(values.toSorted());
    expect(prepared.dataset.design).toEqual({ fileOrder: Float64Array.from(prepared.sourceRows) });
  });

  it("gives a subset the dataset that those rows alone would give", () => {
    const data = { x, group: y.map((value) => (value > 0 ? "p" : "q")) };
    const { dataset, sourceRows } = prepare(data);
    const rows = createRandom(1)
      .shuffled(times(200, (row) => row))
      .slice(0, 60);
    const only = (values) => rows.map((row) => values[sourceRows[row]]);
    expect(subsetRows(dataset, rows).variables).toEqual(
      prepare({ x: only(x), group: only(data.group) }).dataset.variables,
    );
  });

  it("gives named columns in the order asked, copies included", () => {
    const { variables, sourceRows } = prepareColumns({ x, twice: x.map((v) => 2 * v), bad: y.with(0, "?!") }, [
      "x",
      "twice",
    ]);
    expect(variables.map(({ name }) => name)).toEqual(["x", "twice"]);
    expect([...variables[0].values]).toEqual(Array.from(sourceRows, (row) => x[row]));
    expect(() => prepareColumns({ x, y }, ["X", "y"])).toThrow(/Did you mean "x"/);
    expect(() => prepareColumns({ x, who: times(200, (row) => `p${row}`) }, ["x", "who"])).toThrow(
      /"who".*identifiers/,
    );
  });

  it("is described in a line", () => {
    expect(describeTable(1853, [..."abcdefg"])).toBe("1,853 samples x 7 variables (a, b, c, d, e, ...)");
  });
});

describe("kinds", () => {
  const cycle = (levels, step = 1) => times(200, (row) => Math.floor(row / step) % levels);

  it("keeps the order of scales and uneven numbers, and takes codes for categories, unless told otherwise", () => {
    const draw = (values, seed) =>
      createRandom(seed)
        .shuffled(cycle(values.length))
        .map((at) => values[at]);
    const ordered = {
      cylinders: [4, 6, 8],
      answer: [1, 2, 3, 4, 5],
      mood: ["Agree", "Strongly disagree", "neutral"],
    };
    const coded = { flag: [0, 5], c: [0, 1, 2], batch: [1, 2, 3, 4, 5, 6, 7], tint: ["low", "high", "red"] };
    const data = Object.fromEntries(
      Object.entries({ ...ordered, ...coded }).map(([name, values], at) => [name, draw(values, at)]),
    );
    const found = kinds(prepare(data));
    expect(
      Object.keys(found)
        .filter((name) => found[name] === "continuous")
        .sort(),
    ).toEqual(Object.keys(ordered).sort());
    expect(inSourceOrder(prepare(data), "mood")).toEqual(data.mood.map((word) => ({ S: 1, n: 2, A: 3 })[word[0]]));
    const told = prepare(data, { continuous: ["flag"], categorical: ["answer", "mood"] });
    expect(kinds(told)).toMatchObject({ flag: "continuous", answer: "categorical", mood: "categorical" });
    expect(() => prepare(data, { continuous: ["tint"] })).toThrow(/holds text/);
  });

  it("sets identifiers aside, and keeps distinct measurements", () => {
    const distinct = times(200, (row) => (row * 7919) % 10_007);
    const data = { x, y, n: cycle(200), who: times(200, (row) => `p${row}`), patientId: distinct, income: distinct };
    expect(prepare(data).nodes).toEqual(["income", "x", "y"]);
    expect(noticed(prepare(data), "identifier").sort()).toEqual(["n", "patientId", "who"]);
    expect(prepare(data, { continuous: ["n"] }).nodes).toContain("n");
  });

  it("keeps a quantity that happens to count up, and says how to keep any other", () => {
    const steps = times(200, (row) => row + 1);
    for (const name of ["age", "Dose (mg)", "bathTemp", "depth_m"]) {
      expect(prepare({ x, y, [name]: steps }).nodes).toContain(name);
    }
    for (const name of ["page", "dose_id", "day"]) {
      expect(prepare({ x, y, [name]: steps }).notices[0].message).toMatch(/^Set aside.*--continuous/);
    }
  });

  it("pools rare levels among many", () => {
    const prepared = prepare({ x, town: times(200, (row) => (row < 30 ? `rare${row}` : `big${row % 4}`)) });
    expect(new Set(inSourceOrder(prepared, "town"))).toEqual(new Set([0, 1, 2, 3, 4]));
  });

  it("takes -999 for missing only where it stands apart", () => {
    expect(inSourceOrder(prepare({ x: x.with(5, -999), y }), "x")[5]).toBeNaN();
    const spread = x.map((value) => Math.max(-990, 400 * value)).with(5, -999);
    expect(inSourceOrder(prepare({ spread, y }), "spread")[5]).toBe(-999);
  });
});

describe("redundant columns stay nodes but leave the dataset", () => {
  it("constants and near-empty columns", () => {
    const prepared = prepare({ x, y, flat: x.map(() => 1), late: z.map((v, row) => (row < 5 ? v : null)) });
    expect([prepared.nodes, namesIn(prepared)]).toEqual([
      ["flat", "late", "x", "y"],
      ["x", "y"],
    ]);
  });

  it.each(
    Object.entries({
      rescaled: x.map((v) => 32 + 1.8 * v),
      negated: x.map((v) => -v),
      rounded: rounded(x, 1),
      exponential: x.map(Math.exp),
      "with holes": x.map((v, row) => (row % 4 ? v : null)),
    }),
  )("a copy: %s", (_, copy) => expect(noticed(prepare({ x, x2: copy, y }), "copy")).toEqual(["x", "x2"]));

  it("a copy that is mostly zeros, and no other such column", () => {
    const sparse = (seed) => noise(200, seed).map((v) => Math.max(0, v - 1.4));
    const data = Object.fromEntries(times(100, (seed) => [`g${seed}`, sparse(seed)]));
    expect(noticed(prepare({ ...data, twin: sparse(7).map((v) => 3 * v) }), "copy")).toEqual(["g7", "twin"]);
  });

  it("a relabelled category", () => {
    const sex = x.map((v) => (v > 0 ? "f" : "m"));
    expect(noticed(prepare({ y, sex, male: x.map((v) => Number(v <= 0)) }), "copy")).toEqual(["male", "sex"]);
  });

  it("but not a close effect, a floor, or two columns that share an outlier", () => {
    const data = { x, close: x.map((v, row) => v + 0.005 * z[row]), floor: x.map((v) => Math.max(0, v)) };
    expect(namesIn(prepare(data))).toHaveLength(3);
    expect(namesIn(prepare({ x: x.with(0, 1e6), y: y.with(0, 1e6), z: z.with(0, 2e6) }))).toHaveLength(3);
    expect(namesIn(prepare({ x: x.with(0, 1e12), y: y.with(0, 1e12), z }))).toHaveLength(3);
  });

  it.each([2, 5, 15])("a total, each column rounded to %i places", (places) => {
    const data = { all: rounded(sum(x, y), places), x: rounded(x, places), y: rounded(y, places), z };
    expect(noticed(prepare(data), "exact-total")).toEqual(["all", "x", "y"]);
  });

  it("totals with weights, holes and shared parts", () => {
    const mean = sum(x, y, z).map((v) => v / 3);
    const data = { mean, pair: sum(x, y).with(7, null), x: x.with(3, null), y, z };
    expect(namesIn(prepare(data)).sort()).toEqual(["x", "y", "z"]);
  });

  it("dummies that add up to one", () => {
    const dummy = (level) => times(200, (row) => Number(row % 3 === level));
    expect(namesIn(prepare({ a: dummy(0), b: dummy(1), c: dummy(2), x }))).toHaveLength(3);
  });

  it("but not a sum with noise of its own", () => {
    const near = sum(
      x,
      y,
      z.map((v) => 0.002 * v),
    );
    expect(namesIn(prepare({ near: rounded(near, 5), x, y }))).toHaveLength(3);
  });

  it("only true totals where columns outnumber rows", () => {
    const genes = wide(300, 100);
    expect(namesIn(prepare(genes))).toHaveLength(300);
    const extra = { both: sum(genes.g7, genes.g250), library: sum(...Object.values(genes)) };
    const prepared = prepare({ ...genes, ...extra });
    expect(prepared.nodes.filter((name) => !namesIn(prepared).includes(name))).toEqual(["both", "library"]);
    expect(namesIn(prepare(wide(300, 24)))).toHaveLength(300);
  });
});

describe("choosing and transforming", () => {
  const counts = {
    a: times(30, (row) => (row * 7) % 31),
    b: times(30, (row) => 100 + ((row * 11) % 37)),
    c: times(30, (row) => 900 + ((row * 3) % 41)),
  };

  it("by name, pattern and variance", () => {
    const data = { Close_A: x, Close_B: y.map((v) => 3 * v), Open_A: z.map((v) => 2 * v), g: x.map((v) => `${v > 0}`) };
    expect(prepare(data, { columns: ["Close_*"] }).nodes).toEqual(["Close_A", "Close_B"]);
    expect(prepare(data, { exclude: ["*_A"] }).nodes).toEqual(["Close_B", "g"]);
    expect(prepare(data, { topVariance: 2 }).nodes).toEqual(["Close_B", "Open_A", "g"]);
    expect(() => prepare(data, { columns: ["p", "q"] })).toThrow(/"p".*\n.*"q"/);
  });

  it("takes library sizes from all genes, chosen or not", () => {
    const prepared = prepare(counts, { transform: "log-cpm", columns: ["a", "b"] });
    const sizes = sum(counts.a, counts.b, counts.c);
    const expected = counts.a.map((count, row) => expect.closeTo(Math.log2(1 + (1e6 * count) / sizes[row]), 10));
    expect(inSourceOrder(prepared, "a")).toEqual(expected);
  });

  it("adds one before the logarithm only if there are zeros, and refuses negatives", () => {
    expect(inSourceOrder(prepare(counts, { transform: "log" }), "b")[0]).toBe(Math.log2(101));
    expect(inSourceOrder(prepare(counts, { transform: "log", columns: ["b", "c"] }), "b")[0]).toBe(Math.log2(101));
    expect(inSourceOrder(prepare(counts, { transform: "log", exclude: ["a"] }), "b")[0]).toBe(Math.log2(100));
    expect(() => prepare({ x, y }, { transform: "log" })).toThrow(/negative values in "x", "y"/);
  });
});

it("refuses what cannot give a graph", () => {
  expect(() => prepare(wide(3, 3))).toThrow(/Too few rows: the table has 3 samples/);
  expect(() => prepare(wide(600, 12))).toThrow(/12 samples.*--transpose/);
  expect(() => prepare(wide(700, 25))).toThrow(/--top-variance/);
  expect(() => prepare({ x })).toThrow(/at least two variables/);
  expect(() => prepare({ x, y }, { lags: -1 })).toThrow(/lags cannot be -1/);
});

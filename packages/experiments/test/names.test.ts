import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { ExperimentColumns, experimentOf } from "../src/experiment.js";
import { planConditions } from "../src/plan.js";
import { answerCause, answerFamily } from "../src/questions.js";

const GENES = ["TP53", "MYC", "NKX2", "NKX2-1", "HLA-A", "GATA1", "ATA1", "SIX1", "X1", "2", "Sox2"];
const plan = (levels, targets) => planConditions({ name: "guide", levels, codes: new Float64Array() }, GENES, targets);

describe("labels", () => {
  it.each([
    ["TP53", ["TP53"]],
    ["TP53_2", ["TP53"]],
    ["sgTP53-1", ["TP53"]],
    ["sg_tp53.3", ["TP53"]],
    ["shSox2", ["Sox2"]],
    ["TP53_+_7590.23-P1P2", ["TP53"]],
    ["NKX2-1", ["NKX2-1"]],
    ["NKX2-1_2", ["NKX2-1"]],
    ["NKX2_2", ["NKX2"]],
    ["HLA-A_g1", ["HLA-A"]],
    ["GATA1_1", ["GATA1"]],
    ["SIX1-2", ["SIX1"]],
    ["TP53+MYC", ["TP53", "MYC"]],
    ["TP53_1_MYC_2", ["TP53", "MYC"]],
    ["NegCtrl0_MYC", ["MYC"]],
    ["MYC+ctrl", ["MYC"]],
    ["GATA1g2", ["GATA1"]],
    ["MYCsg10", ["MYC"]],
    ["sgRNAMYC", ["MYC"]],
    ["TP53KO", ["TP53"]],
    ["p_sgTP53_1", ["TP53"]],
    ["TP53g1|MYCg3", ["TP53", "MYC"]],
    ["MYCNg1", []],
    ["TP53BP1_1", []],
    ["anti_MYC", []],
    ["drug_2", []],
  ])("reads %s as acting on %j", (level, named) => {
    expect(plan([level]).plans).toEqual([{ level, named, control: false }]);
  });

  it.each([
    "control",
    "non-targeting",
    "Non_Targeting_00012",
    "NTC-3",
    "sgNT1",
    "NegCtrl0_NegCtrl10",
    "DMSO",
    "WT",
    "NTg1",
    "p_INTERGENIC393453",
    "m_sgNT_2",
  ])("takes %s for a control", (level) => expect(plan([level]).plans).toEqual([{ level, named: [], control: true }]));

  it("gives up at once on a long label that is nearly a control's", () => {
    expect(plan([`nt${"1".repeat(200)}x`, `${"negctrl".repeat(40)}x`]).plans.some(({ control }) => control)).toBe(
      false,
    );
  });

  it("puts given targets before labels, and reports those that match nothing", () => {
    const { plans, notices } = plan(["1", "MYC", "TP53", "b", "c"], {
      "1.0": ["tp53; MYC"],
      MYC: [],
      B: ["KRAS"],
      z: ["MYC"],
    });
    expect(plans.map(({ named }) => named)).toEqual([["TP53", "MYC"], [], ["TP53"], [], []]);
    expect(plans.map(({ control }) => control)).toEqual([false, true, false, false, false]);
    expect(notices.map(({ message }) => message).join()).toMatch(/"z".*"KRAS"/);
    expect(() => plan(["a"], { z: ["MYC"] })).toThrow(/"z".*"guide".*"a"/);
  });
});

/** y = 0.8 x + noise. Level 1 moves x, and level 2 moves y. */
function experiment(seed, gaps = 0) {
  const random = createRandom(seed);
  const codes = Float64Array.from({ length: 600 }, (_, row) => row % 3);
  const x = codes.map((code) => random.gaussian() + (code === 1 ? 1.5 : 0));
  const y = x.map((value, row) => 0.8 * value + random.gaussian() + (codes[row] === 2 ? 1.5 : 0));
  for (let gap = 0; gap < gaps; gap++) x[7 * gap] = Number.NaN;
  const variables = Object.entries({ x, y }).map(([name, values]) => ({ name, values, kind: "continuous" as const }));
  const plans = [[], ["x"], []].map((named, level) => ({ level: `${level}`, named, control: level === 0 }));
  return { x, y, codes, columns: new ExperimentColumns(experimentOf({ rows: 600, variables }, codes, plans)) };
}

describe("shifts", () => {
  const family = { child: 1, own: [], partners: [] };

  it("agree with least squares on an indicator for each level", () => {
    const property = fc.property(fc.integer({ min: 1, max: 1000 }), fc.integer({ min: 0, max: 60 }), (seed, gaps) => {
      const { x, y, codes, columns } = experiment(seed, gaps);
      const rows = [...x.keys()].filter((row) => !Number.isNaN(x[row]));
      const design = new Matrix(rows.map((row) => [x[row], 1, +(codes[row] === 1), +(codes[row] === 2)]));
      const response = Matrix.columnVector(rows.map((row) => y[row]));
      const fit = solve(design, response);
      const deviation = response.clone().sub(design.mmul(fit)).norm() / Math.sqrt(rows.length - 4);
      const { given } = answerCause(columns, { ...family, parents: [], cause: 0, levels: [1, 2] });
      const [first, second] = given.map(({ shifts: [{ moved, predicted }] }) => moved - predicted);
      expect(second - first).toBeCloseTo((fit.get(3, 0) - fit.get(2, 0)) / deviation, 2);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });

  it("are explained by a parent only where the parent was moved", () => {
    const { columns } = experiment(3);
    const notable = (parents) => answerFamily(columns, { ...family, parents }).notable.map(({ level }) => level);
    expect(notable([])).toEqual([1, 2]);
    expect(notable([0])).toEqual([2]);
  });
});

// How the gap between two flows' scores turns into log odds. Splines and networks are fitted to the same pairs.
import type { CALIBRATION } from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import { Fits, fitFamily, ModelColumns, tieChance } from "@causeflow/mechanisms";
import {
  directionOptions,
  flowLogOdds,
  gapOf,
  holdContests,
  judgeByNetworks,
  logOddsOfLead,
  type PairOptions,
} from "@causeflow/orientation";
import { variedPair } from "../accuracy/pairs-varied.js";
import { likeliest, type Trial } from "./fit.js";

type Curve = typeof CALIBRATION.robust;

const PAIRS = 1000;

const QUESTION = { x: 0, y: 1, parentsOfX: [], parentsOfY: [] };

function modelsOf(...columns: Float64Array[]): ModelColumns {
  const variables = columns.map((values, at) => ({ name: `${at}`, kind: "continuous" as const, values }));
  return new ModelColumns(new FeatureStore({ rows: columns[0].length, variables }));
}

async function splineCurve(): Promise<typeof CALIBRATION.spline> {
  const cases: Trial<typeof CALIBRATION.spline>[] = [];
  for (let index = 0; index < PAIRS; index++) {
    const { x, y } = variedPair(index);
    const models = modelsOf(x, y);
    const fits = new Fits(
      async (questions) => questions.map((asked) => fitFamily(models, asked)),
      models.features.dataset,
    );
    const [contest] = await holdContests(fits, [QUESTION]);
    if (!contest.coarse) cases.push({ logOdds: (fitted) => logOddsOfLead(contest, fitted) });
  }
  return likeliest({ floor: 2, perRootRow: 0.3, perNatExplained: 0.01, perMisfit: 1 }, cases);
}

async function curveOf(options: PairOptions, start: Curve): Promise<Curve> {
  const settings = directionOptions.parse(options);
  const cases: Trial<Curve>[] = [];
  for (let index = 0; index < PAIRS; index++) {
    const { x, y } = variedPair(index);
    const verdict = await judgeByNetworks(modelsOf(x, y), QUESTION, settings);
    const gap = {
      gap: gapOf(verdict?.scores ?? [], settings),
      rows: verdict?.rowsUsed ?? 0,
      tieChance: Math.max(tieChance(x), tieChance(y)),
    };
    if (Number.isFinite(gap.gap)) cases.push({ logOdds: (curve) => flowLogOdds(gap, curve) });
  }
  return likeliest(start, cases);
}

export async function fit(): Promise<Partial<typeof CALIBRATION>> {
  const paper = { slope: 3, misfit: 1, sampling: 1, overfit: 5000, ties: 1 };
  return {
    spline: await splineCurve(),
    robust: await curveOf({}, { slope: 2, misfit: 0.001, sampling: 1, overfit: 10, ties: 0.1 }),
    paperHsic: await curveOf({ preset: "paper" }, paper),
    paperLikelihood: await curveOf({ preset: "paper", method: "carefl-m" }, paper),
  };
}

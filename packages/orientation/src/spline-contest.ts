// CAREFL-H on affine flows whose location and scale are splines. The information that a fitted noise shares with its
// causes is the sum of the noises' entropies, up to a constant, so the direction with the larger gain leaves less of it.
import { ascending } from "@causeflow/graph";
import { type FitQuestion, type Fits, MAX_PARENTS } from "@causeflow/mechanisms";
import { type Lead, logOddsOfLead, saturate } from "./log-odds.js";
import type { DirectionQuestion, Verdict } from "./question.js";

/** An effect that is categorical or heavily tied has no location-scale model, so it only breaks ties. */
const TIE_BREAK_LOG_ODDS = 0.4;
/** In nats: a smaller lead is rounding, and must not make the answer depend on units. */
const LEAST_LEAD = 0.05;

/** `lead` is that of x -> y, and `misfit` is what the winner leaves of dependence in the noise. */
export interface Contest extends Verdict, Lead {
  explained: number;
  /** What each direction leaves of dependence, and whether its fit is a straight line. */
  misfits: number[];
  straight: boolean[];
  coarse?: boolean;
}

/** x and then y given x; y and then x given y. Both ends get all the known parents, so that only the direction differs. */
function rivalFits(fits: Fits, { x, y, parentsOfX, parentsOfY }: DirectionQuestion): FitQuestion[] {
  const shared = ascending(new Set([...parentsOfX, ...parentsOfY])).slice(0, MAX_PARENTS);
  const families = [
    [x, shared],
    [y, ascending([...shared, x])],
    [y, shared],
    [x, ascending([...shared, y])],
  ] as const;
  return fits.onSharedRows(families, true);
}

export async function holdContests(fits: Fits, questions: readonly DirectionQuestion[]): Promise<Contest[]> {
  const rivals = questions.map((question) => rivalFits(fits, question));
  await fits.load(rivals.flat());
  return rivals.map((asked) => {
    const [xAlone, yFromX, yAlone, xFromY] = asked.map((question) => fits.get(question));
    const gains = [xAlone.gain + yFromX.gain, yAlone.gain + xFromY.gain];
    const lead = gains[0] - gains[1];
    const { rows } = yFromX;
    const contest = {
      lead,
      rows,
      explained: Math.max(0, yFromX.gain - yAlone.gain, xFromY.gain - xAlone.gain),
      misfit: lead > 0 ? xAlone.misfit + yFromX.misfit : yAlone.misfit + xFromY.misfit,
      misfits: [xAlone.misfit + yFromX.misfit, yAlone.misfit + xFromY.misfit],
      straight: [yFromX.straight, xFromY.straight],
      scores: gains.map((gain) => -gain / Math.max(1, rows)) as Verdict["scores"],
      flow: "spline" as const,
      rowsUsed: rows,
    };
    const logOdds = Math.abs(lead) < LEAST_LEAD ? 0 : logOddsOfLead(contest);
    if (!xAlone.coarse && !yAlone.coarse) return { ...contest, logOdds };
    const lean = xAlone.coarse === yAlone.coarse ? saturate(logOdds, 1) : xAlone.coarse ? 1 : -1;
    return { ...contest, logOdds: lean * TIE_BREAK_LOG_ODDS, coarse: true };
  });
}

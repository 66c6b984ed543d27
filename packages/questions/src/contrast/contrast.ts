// What changed between groups of rows, and where the change started.
//   prepare -> groups -> shifts -> each variable's causes -> sources and links -> q-values
import { InputError, noticeAbout, parseOptions } from "@causeflow/core";
import { sortOrder } from "@causeflow/numerics";
import type { Data } from "@causeflow/read";
import { namesOf } from "@causeflow/read";
import type { Engine } from "@causeflow/stage";
import { rounded } from "@causeflow/stage";
import { Inquiry, searchSettings } from "../inquiry.js";
import type { ContrastOptions, ContrastSettings } from "../options.js";
import { contrastOptions } from "../options.js";
import { pValueOf, qValuesOf, searchedPValueOf, widthOf } from "../significance.js";
import { groupByCondition } from "./baseline.js";
import type { Differences } from "./comparison.js";
import { Comparison, deviatesOf } from "./comparison.js";
import { evenDepths } from "./depths.js";
import { equationOf } from "./equation.js";
import { findFamilies } from "./families.js";
import type { Groups } from "./groups.js";
import { groupsWithSlopes, mergeEnds, testLinks } from "./links.js";
import type { Contrast } from "./result.js";
import { takeSample } from "./sample.js";
import { fitShifts } from "./shifts.js";
import { unexplained } from "./sources.js";
import { groupByDate } from "./split.js";

const SPANS = {
  preparing: [0, 0.25],
  splitting: [0.25, 0.3],
  shifts: [0.3, 0.4],
  depths: [0.4, 0.42],
  families: [0.42, 0.65],
  sources: [0.65, 0.99],
} as const;

/** The findings that have a deviate, the clearest first, each made with its q-value. */
function ranked<Finding>(
  deviates: Float64Array,
  pValueAt: (deviate: number) => number,
  make: (at: number, qValue: number) => Finding,
): Finding[] {
  const qValues = qValuesOf(deviates.map((deviate) => (Number.isNaN(deviate) ? deviate : pValueAt(deviate))));
  const order = sortOrder(deviates.map((deviate) => -deviate)).filter((at) => !Number.isNaN(deviates[at]));
  return Array.from(order, (at) => make(at, rounded(qValues[at])));
}

function joined(parts: readonly Float64Array[]): Float64Array {
  const all = new Float64Array(parts.length * (parts[0]?.length ?? 0));
  for (const [at, part] of parts.entries()) all.set(part, at * part.length);
  return all;
}

/** Measures every variable, and lets go of the rows. */
async function measureAll(engine: Engine, comparison: Comparison, inquiry: Inquiry): Promise<Measured[]> {
  const { sample } = comparison;
  const fits = await inquiry.map(SPANS.shifts, sample.measures, (measure) => fitShifts(comparison, measure));
  const lacking = fits.filter(({ shifts }) => shifts.changes.every(Number.isNaN)).map(({ measure }) => measure.name);
  sample.notices.push(...noticeAbout("not-compared", "Not compared, for lack of values on one side", lacking.sort()));
  await evenDepths(comparison, fits, inquiry, SPANS.depths);
  const families = await findFamilies(engine, comparison, inquiry, SPANS.families);
  const compared = groupsWithSlopes(comparison, families);
  const measured = await inquiry.map(SPANS.sources, fits, ({ shifts, measure, ...fit }, own): Measured => {
    const [{ name, values, counted }, { sure, open }] = [measure, families[own]];
    const target = { ...fit, values: new Float64Array(values) };
    const full = equationOf(comparison, target, own, [...sure, ...open]);
    // An open neighbour may be an effect, so a source is what neither set of causes explains.
    const equations = open.length > 0 ? [full, equationOf(comparison, target, own, sure)] : [full];
    const [first, second = first] = equations.map((equation) => unexplained(comparison, equation, counted));
    return {
      name,
      shifts,
      sources: first.map((deviate, group) => Math.min(deviate, second[group])),
      links: testLinks(comparison, full, own, families[own], compared),
    };
  });
  sample.measures = [];
  return measured.sort((a, b) => (a.name < b.name ? -1 : 1));
}

interface Measured {
  name: string;
  shifts: Differences;
  sources: Float64Array;
  links: ReturnType<typeof testLinks>;
}

function findingsOf(
  measured: Measured[],
  groups: Groups,
  pValueAt: (deviate: number) => number,
): Pick<Contrast, "shifts" | "sources" | "links"> {
  const placeOf = (at: number): [Measured, number] => [measured[Math.floor(at / groups.count)], at % groups.count];
  const scores = joined(measured.map(({ sources }) => sources));
  const links = mergeEnds(measured.flatMap((each) => each.links));
  return {
    shifts: ranked(joined(measured.map(({ shifts }) => deviatesOf(shifts))), pValueAt, (at, qValue) => {
      const [{ name, shifts }, group] = placeOf(at);
      const [change, reach] = [shifts.changes[group], shifts.errors[group] * widthOf(shifts.freedoms[group])];
      const condition = groups.conditions[group - 1];
      return {
        condition,
        variable: name,
        change: rounded(change),
        low: rounded(change - reach),
        high: rounded(change + reach),
        qValue,
      };
    }),
    // The larger of two deviates, of the mean and of the spread, has twice the chance.
    sources: ranked(
      scores,
      (deviate) => Math.min(1, 2 * pValueAt(deviate)),
      (at, qValue) => {
        const [{ name }, group] = placeOf(at);
        return { condition: groups.conditions[group - 1], variable: name, score: rounded(scores[at]), qValue };
      },
    ),
    links: ranked(
      Float64Array.from(links, ({ deviate }) => deviate),
      pValueAt,
      (at, qValue) => {
        const { deviate, before, after, ...link } = links[at];
        return { ...link, before: rounded(before), after: rounded(after), qValue };
      },
    ),
  };
}

function refuseUnclear({ condition, split, baseline }: ContrastSettings): void {
  if ((condition === undefined) === (split === undefined)) {
    throw new InputError(
      "Say what to compare, with either --condition (a column of groups) or --split (a date, or auto).",
    );
  }
  if (split !== undefined && baseline !== undefined)
    throw new InputError("With --split the earlier period is the baseline, so leave out --baseline.");
}

export async function contrastOn(engine: Engine, data: Data, options: ContrastOptions): Promise<Contrast> {
  const settings = parseOptions(contrastOptions, options);
  refuseUnclear(settings);
  const inquiry = new Inquiry("contrast", settings);
  // What a condition moves must stay among the variables, and not go into a hidden factor.
  const sample = await takeSample(engine, data, searchSettings(settings, { factors: 0 }), inquiry, SPANS.preparing);
  if (sample.measures.length === 0) throw new InputError("The table has no column of numbers to compare.");
  inquiry.announce(sample.rows, namesOf(sample.measures).sort());

  const { split = "auto", baseline } = settings;
  const { condition } = sample.design;
  const groups = condition
    ? groupByCondition(condition, sample, baseline)
    : await groupByDate(sample, split, inquiry, SPANS.splitting);
  if (!groups) {
    const message = "No break was found in the variables' means, spreads or links.";
    const notices = inquiry.finish([...sample.notices, { code: "no-break", message, columns: [] }]);
    return { baseline: [], shifts: [], sources: [], links: [], variables: [], notices };
  }
  const measured = await measureAll(engine, new Comparison(sample, groups), inquiry);
  return {
    baseline: groups.baseline,
    ...(!condition && { split: groups.conditions[0] }),
    ...findingsOf(measured, groups, settings.split === "auto" ? searchedPValueOf : pValueOf),
    variables: measured.map(({ name, shifts }) => ({ name, deviation: rounded(Math.sqrt(shifts.noise)) })),
    notices: inquiry.finish(sample.notices),
  };
}

// A cell that escaped its guide is a control under another label. Unless it is told apart, having escaped is a hidden
// cause of everything that the guide moves. Each row's side is drawn from its posterior, since picking the likelier
// side would itself make the moved variables dependent.
import { createRandom, mean, withPanels } from "@causeflow/numerics";
import { Fit } from "@causeflow/regression";
import type { Experiment, ExperimentColumns } from "./experiment.js";
import { baselineOf, sumBy } from "./profile.js";
import type { Totals } from "./totals.js";

/** Rows are told apart by this many of the variables that their condition moves most. */
const MOST_MARKERS = 20;
const PASSES = 50;
/** In units of the controls' spread, so that tied readings cannot make a component of no width. */
const LEAST_SPREAD = 0.3;

/** Levels with the same targets, and the variables that they move. */
export interface EscapeQuestion {
  levels: readonly number[];
  markers: readonly number[];
}

/** The conditions whose escapes could link two variables. There must be controls to compare them with. */
export function escapeQuestions({ isControl, namedIn, isThin }: Experiment, totals: Totals): EscapeQuestion[] {
  if (isThin || !isControl.includes(true)) return [];
  const targets = isControl.map((): number[] => []);
  for (const [variable, levels] of namedIn.entries()) for (const level of levels) targets[level].push(variable);
  const groups = new Map<string, number[]>();
  for (const [level, own] of targets.entries()) {
    const key = own.length > 0 ? `${own}` : `level ${level}`;
    if (!isControl[level]) groups.set(key, [...(groups.get(key) ?? []), level]);
  }
  return [...groups.values()].flatMap((levels) => {
    const markers = [...namedIn.keys()]
      .map((variable) => ({ variable, size: Math.abs(totals.within(levels, variable)?.score ?? 0) }))
      .filter(({ size }) => size > totals.clear)
      .sort((a, b) => b.size - a.size)
      .slice(0, MOST_MARKERS)
      .map(({ variable }) => variable);
    return markers.length > 1 ? [{ levels, markers }] : [];
  });
}

const density = (value: number, centre: number, spread: number): number =>
  Math.exp(-(((value - centre) / spread) ** 2) / 2) / spread + Number.MIN_VALUE;

/** By EM, each score's chance to come from the controls' standard Gaussian, and not from one of the condition's own. */
function fitMixture(scores: readonly number[], start: number[], passes: number): { chances: number[]; nats: number } {
  let [chances, nats] = [start, 0];
  const all = [...scores.keys()];
  for (let pass = 0; pass < passes; pass++) {
    const hit = sumBy(chances, (chance) => 1 - chance);
    const centre = sumBy(all, (at) => (1 - chances[at]) * scores[at]) / hit;
    const variance = sumBy(all, (at) => (1 - chances[at]) * (scores[at] - centre) ** 2) / hit;
    const [spread, share] = [Math.max(LEAST_SPREAD, Math.sqrt(variance)), hit / scores.length];
    const escaped = scores.map((score) => (1 - share) * density(score, 0, 1));
    const either = scores.map((score, at) => escaped[at] + share * density(score, centre, spread));
    chances = escaped.map((part, at) => part / either[at]);
    nats = sumBy(either, Math.log);
  }
  return { chances, nats };
}

/** Each row's place on Fisher's discriminant between the levels and the controls, in the controls' standard units. */
function discriminant(columns: ExperimentColumns, { levels, markers }: EscapeQuestion): Float64Array {
  const { codes, isControl } = columns.experiment;
  const sides = codes.map((level) => (levels.includes(level) ? 1 : isControl[level] ? 0 : Number.NaN));
  const inputs = markers.map((marker) => columns.adjusted(marker));
  const left = withPanels(() =>
    Fit.of(sides)
      .with([{ columns: inputs }])
      .residuals(),
  );
  const fitted = sides.map((side, row) => side - left[row]);
  const { centre, spread } = baselineOf([...fitted.filter((_, row) => sides[row] === 0)]);
  return fitted.map((value) => (value - centre) / spread);
}

/** The rows that escaped; none unless a share of escapes pays its way by Schwarz's criterion. */
export function escapedRows(columns: ExperimentColumns, question: EscapeQuestion): number[] {
  const places = discriminant(columns, question);
  const rows: number[] = [];
  for (const [row, level] of columns.experiment.codes.entries()) if (question.levels.includes(level)) rows.push(row);
  const scores = rows.map((row) => places[row]);
  const middle = mean(scores);
  const whole = fitMixture(
    scores,
    scores.map(() => 0),
    1,
  );
  const { chances, nats } = fitMixture(
    scores,
    scores.map((score) => Number(score < middle)),
    PASSES,
  );
  if (!(nats - whole.nats > Math.log(rows.length) / 2)) return [];
  const random = createRandom(rows[0]);
  return rows.filter((_, at) => random.unit() < chances[at]);
}

/** The experiment with these rows in a control level of their own, after the others. */
export function withEscapes(experiment: Experiment, rows: readonly number[]): Experiment {
  const codes = experiment.codes.slice();
  for (const row of rows) codes[row] = experiment.isControl.length;
  return { ...experiment, codes, isControl: [...experiment.isControl, true] };
}

// How often a 95% interval holds the true effect, on the graph that was found from the same rows.
// Responses are set beside statsmodels' vector autoregression, if PEER_PYTHON names a Python that has it.
import { execFileSync } from "node:child_process";
import { discover, type Effect, estimateEffect } from "@causeflow/causeflow";
import { createRandom, mean, quantile, type Random } from "@causeflow/numerics";
import { printTable } from "../table.js";
import type { Section } from "./section.js";

const [ROWS, BURN_IN, TABLES, VARIABLES, LAGS, PERIODS] = [400, 100, 20, 8, 2, 12];
const ASKED_PERIODS = [1, 2, 4, 8, 12];
const STEP = { from: 0, to: 1, periods: PERIODS };

type Interval = Pick<Effect, "estimate" | "low" | "high">;
type Answer = Interval & { truth: number };
type Columns = Record<string, number[]>;

const laplace = (random: Random): number => Math.SQRT1_2 * Math.log(random.unit() / random.unit());
const signed = (random: Random, least: number, most: number): number =>
  random.between(least, most) * (random.below(2) ? 1 : -1);
const times = <Item>(length: number, make: (at: number) => Item): Item[] => Array.from({ length }, (_, at) => make(at));
const columnsOf = (rows: number[][]): Columns =>
  Object.fromEntries(rows[0].map((_, at) => [`v${at}`, rows.map((row) => row[at])]));

/** A linear world in which a third of the pairs are linked, by slopes from `faintest` up. */
async function inTable(seed: number, faintest: number): Promise<Answer[]> {
  const random = createRandom(seed);
  const slopes = times(VARIABLES, (to) => times(to, () => (random.below(3) ? 0 : signed(random, faintest, 0.8))));
  const rowOf = (noise: (at: number) => number): number[] => {
    const row: number[] = [];
    for (const own of slopes) row.push(own.reduce((sum, slope, from) => sum + slope * row[from], noise(row.length)));
    return row;
  };
  const columns = columnsOf(times(ROWS, () => rowOf(() => laplace(random))));
  const graph = await discover(columns, { workers: 1 });
  const pairs = slopes.flatMap((_, cause) =>
    rowOf((at) => Number(at === cause)).map((truth, outcome) => ({ cause, outcome, truth })),
  );
  const answers: Answer[] = [];
  for (const { cause, outcome, truth } of random
    .shuffled(pairs.filter((own) => own.truth !== 0 && own.cause !== own.outcome))
    .slice(0, 5)) {
    answers.push({
      ...(await estimateEffect(graph, columns, { cause: `v${cause}`, outcome: `v${outcome}`, ...STEP })),
      truth,
    });
  }
  return answers;
}

/** Slow series with small cross terms, and the true response of the second to a shock of the first. */
function economy(seed: number, series: number): { columns: Columns; truths: number[] } {
  const random = createRandom(seed);
  const cross = (): number => signed(random, 0.02, 0.07) * Math.sqrt(3 / series);
  const slopes = times(series, (to) =>
    times(LAGS, (lag) => times(series, (from) => (from === to ? [0.85, -0.15][lag] : cross()))),
  );
  const run = (length: number, shock: (period: number, at: number) => number): number[][] => {
    const path: number[][] = [];
    for (let period = 0; period < length; period++) {
      const led = (own: number[][]): number[] =>
        own.flatMap((row, lag) => row.map((slope, from) => slope * (path[period - 1 - lag]?.[from] ?? 0)));
      path.push(slopes.map((own, at) => led(own).reduce((sum, part) => sum + part, shock(period, at))));
    }
    return path;
  };
  const truths = run(PERIODS + 1, (period, at) => Number(period + at === 0)).map((row) => row[1]);
  return { columns: columnsOf(run(BURN_IN + ROWS, () => laplace(random)).slice(BURN_IN)), truths };
}

async function ourResponse(columns: Columns): Promise<Interval[]> {
  const data = { date: times(ROWS, (day) => new Date(Date.UTC(2015, 0, 1 + day))), ...columns };
  const graph = await discover(data, { lags: LAGS, workers: 1 });
  return (await estimateEffect(graph, data, { cause: "v0", outcome: "v1", ...STEP })).response ?? [];
}

function rowOf(data: string, method: string, answers: Answer[]): (string | number)[] {
  const held = mean(answers.map(({ low, high, truth }) => Number(low <= truth && truth <= high)));
  const width = quantile(Float64Array.from(answers, ({ low, high }) => high - low).sort(), 0.5);
  return [
    data,
    method,
    `${answers.length}`,
    held,
    width,
    mean(answers.map(({ estimate, truth }) => Math.abs(estimate - truth))),
  ];
}

const effects: Section = async () => {
  const rows: (string | number)[][] = [];
  for (const faintest of [0.3, 0.05]) {
    const answers: Answer[] = [];
    for (let seed = 0; seed < TABLES; seed++) answers.push(...(await inTable(seed, faintest)));
    rows.push(rowOf(`${VARIABLES} variables, slopes from ${faintest}`, "causeflow", answers));
  }
  for (const series of [3, 6]) {
    const worlds = times(TABLES, (seed) => economy(seed, series));
    const judged = (responses: Interval[][]): Answer[] =>
      responses.flatMap((own, at) =>
        ASKED_PERIODS.map((period) => ({ ...own[period], truth: worlds[at].truths[period] })),
      );
    const ours: Interval[][] = [];
    for (const { columns } of worlds) ours.push(await ourResponse(columns));
    rows.push(rowOf(`${series} series`, "causeflow", judged(ours)));
    if (!process.env.PEER_PYTHON) continue;
    const input = JSON.stringify(worlds.map(({ columns }) => columns));
    const theirs = execFileSync(process.env.PEER_PYTHON, ["bench/responses.py", `${LAGS}`, `${PERIODS}`], { input });
    rows.push(rowOf(`${series} series`, "statsmodels VAR", judged(JSON.parse(`${theirs}`))));
  }
  printTable(
    `95% intervals of effects, from ${ROWS} rows`,
    ["Data", "Method", "Intervals", "Hold the truth", "Median width", "Mean error"],
    rows,
    3,
  );
};

export default effects;

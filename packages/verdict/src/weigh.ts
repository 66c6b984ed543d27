// Each case's chances, and what counts most against its likelier arrow.

import type { Doubt } from "@causeflow/core";
import { logistic } from "@causeflow/core";
import { logOddsOf } from "@causeflow/orientation";
import type { Case, Docket } from "./cases.js";
import { Model, type Question } from "./model.js";
import type { Chances } from "./outcomes.js";
import { backwardChance, forwardChance, linkChance } from "./outcomes.js";

const MISFIT = /^(pair|way):(misfit|dependence|curveDependence|rankDependence)/;

/** The troubles that a user can do something about, by the inputs that show them. Each is 0 where all is well. */
const TROUBLES: Partial<Record<Doubt, RegExp>> = {
  misfit: MISFIT,
  "table-misfit": /^links:(pair|way):(misfit|dependence|curveDependence)/,
  recording: /^(?!leans).*:(pile|blanking)$/,
  coarse: /^(cause|effect):(ties|fewValues|categorical)$/,
  "counting-noise": /^(?!leans).*:(countingNoise|counted)$/,
};
/** A ceiling also ties values, and no smooth model fits across it. Without it, those would be gone too. */
const SIDE_EFFECTS: Partial<Record<Doubt, RegExp>> = {
  recording: new RegExp(`^(cause|effect):ties$|${MISFIT.source}`),
};
/** A trouble is named if the arrow would have this many more log odds without it. */
const TELLING_TROUBLE = 0.2;
/** A rival outcome is named if it has this share of the strongest rival's chance. */
const TELLING_RIVAL = 0.5;
/** A link counts as the trace of a path, not as chance, once other variables explain this share of it. */
const MOSTLY_EXPLAINED = 0.5;

let fitted: Model | undefined;
/** The weights load when first needed, so that a page or a command that searches nothing does without them. */
async function loadModel(): Promise<Model> {
  fitted ??= new Model((await import("./weights.js")).WEIGHTS);
  return fitted;
}

/** A test that the caller chose shares the link's chance out between the two directions. */
function atItsWord(chances: Chances, word: number): Chances {
  const [link, share] = [linkChance(chances), logistic(word)];
  return {
    ...chances,
    forward: link * share,
    backward: link * (1 - share),
    forwardAndHidden: 0,
    backwardAndHidden: 0,
    bothWays: 0,
  };
}

export interface Weighing {
  /** For each case. */
  chances: Chances[];
  /** For each arrow, the likeliest other outcomes, and then the troubles without which the model would be surer of it. */
  doubtsAbout(ways: readonly Way[]): Doubt[][];
}

export async function weigh({ cases, dossier }: Docket): Promise<Weighing> {
  const model = await loadModel();
  const { table, questions, chances } = model.judge(dossier);
  const questionOf = new Map(cases.map((asked, at) => [asked, questions[at]]));
  return {
    chances: cases.map(({ record: { word }, allowed }, at) =>
      word !== undefined && allowed.forward && allowed.backward ? atItsWord(chances[at], word) : chances[at],
    ),
    doubtsAbout(ways) {
      const troubles = troublesOf(
        model,
        table,
        ways.map((way) => ({ way, question: questionOf.get(way.asked) as Question })),
      );
      return ways.map((way, at) => [...rivalsOf(way), ...troubles[at]]);
    },
  };
}

/** An arrow of a case: along its edge, or against it. */
export interface Way {
  asked: Case;
  chances: Chances;
  isForward: boolean;
}

export const chanceOfWay = ({ chances, isForward }: Omit<Way, "asked">): number =>
  (isForward ? forwardChance : backwardChance)(chances);

function rivalsOf(way: Way): Doubt[] {
  const { chances, asked } = way;
  const { explainedAway = 0, "lead.faded": faded = 0 } = asked.record.shared;
  const rivals: [Doubt, number][] = [
    ["direction", linkChance(chances) - chanceOfWay(way)],
    ["hidden-cause", chances.hidden],
    [Math.max(explainedAway, faded) > MOSTLY_EXPLAINED ? "indirect" : "weak-link", chances.none],
  ];
  rivals.sort(([, a], [, b]) => b - a);
  return rivals.filter(([, chance]) => chance >= TELLING_RIVAL * rivals[0][1]).map(([doubt]) => doubt);
}

function troublesOf(model: Model, table: Float32Array, arrows: readonly { way: Way; question: Question }[]): Doubt[][] {
  const { inputs } = model.encoding;
  // The reversed half of a pair sees the arrow's own side as the rival's.
  const mirrored = inputs.map((input) =>
    input.replace(/^(way|rival):/, (group) => (group === "way:" ? "rival:" : "way:")),
  );
  const troubles = arrows.map((): Doubt[] => []);
  for (const [doubt, pattern] of arrows.length > 0 ? (Object.entries(TROUBLES) as [Doubt, RegExp][]) : []) {
    const shown = (names: readonly string[], by = pattern): number[] =>
      names.flatMap((name, at) => (by.test(name) ? at : []));
    const [forward, backward] = [
      [...inputs, ...mirrored],
      [...mirrored, ...inputs],
    ].map((names) => ({
      signs: shown(names),
      besides: SIDE_EFFECTS[doubt] ? shown(names, SIDE_EFFECTS[doubt]) : [],
    }));
    const calm = without(table, shown(model.briefing.inputs));
    const trials = arrows.flatMap(({ way, question }, at) => {
      const { signs, besides } = way.isForward ? forward : backward;
      const own = without(question.ways, signs);
      const ways = own === question.ways ? own : without(own, besides);
      const applies = way.asked.record.word === undefined && (calm !== table || ways !== question.ways);
      return applies ? [{ ...question, ways, at }] : [];
    });
    for (const [trial, chances] of trials.length > 0 ? model.answer(calm, trials).entries() : []) {
      const { way } = arrows[trials[trial].at];
      const gain = logOddsOf(chanceOfWay({ ...way, chances })) - logOddsOf(chanceOfWay(way));
      if (gain > TELLING_TROUBLE) troubles[trials[trial].at].push(doubt);
    }
  }
  return troubles;
}

/** The values with 0 at these places: the very same array, if they had it. */
function without(values: Float32Array, places: readonly number[]): Float32Array {
  if (places.every((at) => values[at] === 0)) return values;
  const left = values.slice();
  for (const at of places) left[at] = 0;
  return left;
}

// Each case's chances, and what counts most against its likelier arrow.

import type { Doubt } from "@causeflow/core";
import { logOddsOf, probabilityOf } from "@causeflow/orientation";
import type { Case } from "./cases.js";
import { Model } from "./model.js";
import type { Chances } from "./outcomes.js";
import { backwardChance, forwardChance, linkChance } from "./outcomes.js";

/** The troubles that a user can do something about, by the inputs that show them. Each is 0 where all is well. */
const TROUBLES: Partial<Record<Doubt, RegExp>> = {
  misfit: /^(pair|way):(misfit|dependence|curveDependence|rankDependence)/,
  "table-misfit": /^table:(links|lesser)\.(misfit|noiseDependence|dependence|curveDependence)/,
  recording: /:(pile|blanking)$/,
  coarse: /^(cause|effect):(ties|fewValues|categorical)$/,
  "counting-noise": /:(countingNoise|counted)$/,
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
  const [link, share] = [linkChance(chances), probabilityOf(word)];
  return {
    ...chances,
    forward: link * share,
    backward: link * (1 - share),
    forwardAndHidden: 0,
    backwardAndHidden: 0,
    bothWays: 0,
  };
}

export async function chancesOf(cases: readonly Case[]): Promise<Chances[]> {
  const model = await loadModel();
  return model
    .chancesOf(cases.map((each) => ({ inputs: model.encode(each), allowed: each.allowed })))
    .map((chances, at) => {
      const { record, allowed } = cases[at];
      return record.word !== undefined && allowed.forward && allowed.backward
        ? atItsWord(chances, record.word)
        : chances;
    });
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

/** For each arrow, the likeliest other outcomes, and then the troubles without which the model would be surer of it. */
export async function doubtsAbout(ways: readonly Way[]): Promise<Doubt[][]> {
  const model = await loadModel();
  const { inputs } = model;
  const doubts = ways.map(rivalsOf);
  const encoded = ways.map(({ asked }) => model.encode(asked));
  for (const [doubt, pattern] of Object.entries(TROUBLES) as [Doubt, RegExp][]) {
    // The reversed half of a case sees the arrow's own side as the rival's.
    const mirrored = (input: string): string =>
      input.replace(/^(way|rival):/, (group) => (group === "way:" ? "rival:" : "way:"));
    const halves = [inputs, inputs.map(mirrored)].map((names) => names.map((name) => pattern.test(name)));
    const masks = [halves.flat(), halves.toReversed().flat()];
    const trials = ways.flatMap(({ asked, isForward }, at) => {
      const mask = masks[Number(!isForward)];
      const applies = asked.record.word === undefined && encoded[at].some((value, place) => mask[place] && value !== 0);
      return applies
        ? [{ at, allowed: asked.allowed, inputs: encoded[at].map((value, place) => (mask[place] ? 0 : value)) }]
        : [];
    });
    for (const [trial, chances] of model.chancesOf(trials).entries()) {
      const way = ways[trials[trial].at];
      const gain = logOddsOf(chanceOfWay({ ...way, chances })) - logOddsOf(chanceOfWay(way));
      if (gain > TELLING_TROUBLE) doubts[trials[trial].at].push(doubt);
    }
  }
  return doubts;
}

// Text that stands for ordered numbers: true and false, and the answers of common scales.
import type { Column } from "@causeflow/read";
import { wordsOf } from "./frame.js";

const MIDDLE = "neutral|neither|undecided|average";

function bipolar(against: string, for_: string): string {
  const sides = (word: string): string[] => [
    `(strongly|very|extremely|completely|highly) ${word}`,
    word,
    `(somewhat|slightly|fairly) ${word}`,
  ];
  return [...sides(against), `${MIDDLE}|neither .+ nor .+`, ...sides(for_).reverse()].join(" < ");
}

/** Each from least to most, with bars between words of one rank. */
const SCALES = [
  bipolar("disagree", "agree"),
  bipolar("(dis|un)satisfied", "satisfied"),
  bipolar("unlikely", "likely"),
  bipolar("unimportant", "important"),
  bipolar("unhappy", "happy"),
  bipolar("negative", "positive"),
  "none|zero < very low|lowest < low < medium|med|mid|middle|moderate|normal|average|intermediate < high < very high|highest",
  "never < almost never|very rarely < rarely|seldom < occasionally < sometimes < often|frequently < usually|very often|almost always < always",
  "never < yearly < monthly < weekly < daily",
  "terrible|very (poor|bad) < poor|bad < fair < average|ok|okay|neutral < good < very good < excellent",
  "none|absent|normal < minimal < mild < moderate < severe < very severe|critical",
  "not at all < slightly|a little < somewhat < moderately < very|quite a bit < extremely",
  "tiny|very small|xs < small|s < medium|m < large|big|l < very large|huge|xl",
  "much worse < worse < (about the )?same|no change|unchanged < better < much better",
  "(stage|grade) 0 < (stage |grade )?i < (stage |grade )?ii < (stage |grade )?iii < (stage |grade )?iv < (stage |grade )?v",
];
const BOOLEANS = ["false < true", "no < yes"];
/** No scale above has more ranks. */
const MAX_RANKS = 8;

/** Each level's place among the others on a scale, if all are on it and no two share a rank. */
function placesOn(scale: string, levels: readonly string[]): number[] | undefined {
  const patterns = scale.split(" < ");
  const ranks: number[] = [];
  for (const level of levels) {
    const rank = patterns.findIndex((pattern) => new RegExp(`^(${pattern})$`).test(level));
    if (rank < 0 || ranks.includes(rank)) return undefined;
    ranks.push(rank);
  }
  return ranks.map((rank) => ranks.filter((other) => other < rank).length);
}

/** A column of such words as numbers: 0 and 1 for two levels, and 1, 2, 3... for more. */
export function wordsAsNumbers(column: Column): Column | undefined {
  const { type, levels = [], values } = column;
  if (type !== "text" || levels.length < 2 || levels.length > MAX_RANKS) return undefined;
  const words = levels.map((level) => wordsOf(level.toLowerCase()));
  for (const scale of levels.length === 2 ? BOOLEANS : SCALES) {
    const places = placesOn(scale, words);
    const first = levels.length === 2 ? 0 : 1;
    if (places)
      return { ...column, type: "number", levels: undefined, values: values.map((code) => first + places[code]) };
  }
  return undefined;
}

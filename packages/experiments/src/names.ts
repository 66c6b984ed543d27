// What a condition's label says about its targets: "TP53", "sgTP53-1", "KLF1+MAP2K6", "non-targeting_12".

const CONTROL_WORDS =
  "(neg(ative)?|vehicle)?(controls?|ctrl|ctl|cntrl)|(non?|not)target(ing|ed)?|ntc?|neg(ative)?|scr(ambled?)?|safe(harbou?r|targeting)?" +
  "|intergenic|wt|wildtype|un(treated|perturbed|stimulated)|vehicle|dmso|mock|placebo|none|baseline|ref(erence)?|obs(ervational)?";
/** What guide libraries write before a name or a control's word, and after it. */
const PREFIXES = "(sg|sh|si|g)(RNA|rna)?";
const SUFFIXES = `(${PREFIXES}|guide|rep)\\d+|KO|KD`;
/** A few such words, with those affixes and numbers. */
const CONTROL = new RegExp(`^(${PREFIXES})?((${CONTROL_WORDS})(${SUFFIXES}|\\d+)?){1,3}(human|mouse)?$`);
/** Words that may stand before a target, or between two. A lone letter, as in "p_sgJAK2", tags a library. */
const FILLER = new RegExp(
  `^(\\p{L}|${PREFIXES}|guide|ko|kd|oe|do|knock(out|down)|crispr[ia]?|and|${CONTROL_WORDS})?\\d*$`,
  "iu",
);
const GUIDE_PREFIX = new RegExp(`^${PREFIXES}(?=\\P{Ll})|^(sg|sh|si)`, "u");
const GUIDE_SUFFIX = new RegExp(`(${SUFFIXES})$`);
const WORD = /[\p{L}\p{N}]+/gu;
/** What parts the members of a combination. */
export const COMBINER = /[+,;|&]/;

export function isControl(label: string): boolean {
  const words: string[] = label.toLowerCase().match(WORD) ?? [];
  return [words, words.filter((word) => !/^\p{L}$/u.test(word))].some((kept) => CONTROL.test(kept.join("")));
}

/** Finds a name as it is written, or else the only one that differs from it by case and punctuation alone. */
export function createFinder(names: readonly string[]): (text: string) => string | undefined {
  const exact = new Set(names);
  const keyOf = (text: string): string => `${text.toLowerCase().match(WORD) ?? text}`;
  const near = new Map<string, string | undefined>();
  for (const name of names) near.set(keyOf(name), near.has(keyOf(name)) ? undefined : name);
  return (text) => (exact.has(text) ? text : near.get(keyOf(text)));
}

/** The readings of a guide's name, the longest first. */
function withoutAffixes(text: string): string[] {
  return [text, text.replace(GUIDE_SUFFIX, "")].flatMap((each) => [each, each.replace(GUIDE_PREFIX, "")]);
}

/** The names that a label begins with. Reading stops at the first word that is neither a name nor filler. */
function leadingNames(label: string, find: (text: string) => string | undefined): string[] {
  const words = [...label.matchAll(WORD)].map(({ index, 0: word }) => ({ start: index, end: index + word.length }));
  const found: string[] = [];
  for (let first = 0; first < words.length; ) {
    const upTo = (last: number): string => label.slice(words[first].start, words[last].end);
    const nameUpTo = (last: number): string | undefined =>
      /^\d+$/.test(upTo(last)) ? undefined : withoutAffixes(upTo(last)).map(find).find(Boolean);
    // The longest match, since "NKX2-1" is a gene and "TP53-1" a guide.
    const last = words.findLastIndex((_, at) => at >= first && nameUpTo(at) !== undefined);
    if (last >= 0) found.push(nameUpTo(last) as string);
    else if (!FILLER.test(upTo(first))) break;
    first = Math.max(first, last) + 1;
  }
  return found;
}

/** The columns that a label names. */
export function namesIn(label: string, find: (text: string) => string | undefined): string[] {
  const whole = find(label);
  if (whole === label) return [whole];
  if (isControl(label)) return [];
  return [...new Set(label.split(COMBINER).flatMap((part) => leadingNames(part, find)))];
}

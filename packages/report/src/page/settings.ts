// How the result was found: the method in sentences, and then each setting with its meaning.
import { counted, parseOptions } from "@causeflow/core";
import { limitsOf } from "@causeflow/search";
import { discoverOptions, discoverOptionsShape, orientOptionsShape } from "@causeflow/stage";
import type * as z from "zod";
import { capitalized, figure, joined, paragraph } from "../explanation/words.js";
import { each, text } from "./markup.js";

type Options = Record<string, unknown>;

const SCHEMAS = new Map<string, z.ZodType>(Object.entries({ ...discoverOptionsShape, ...orientOptionsShape }));

const TESTS = new Map([
  ["kernel", "a kernel test, which sees curved dependence as well as straight"],
  ["kci", "the exact kernel test KCI, which sees curved dependence as well as straight"],
  ["fisher-z", "partial correlation, which sees only straight-line dependence"],
]);

const METHODS = new Map([
  ["carefl-h", "the way in which the noise is independent of the cause was chosen (CAREFL-H)"],
  ["carefl-m", "the way in which the data are more likely was chosen (CAREFL-M)"],
  ["anm-mm", "the way that a mixture of mechanisms explains better was chosen (ANM-MM)"],
]);

function onLinks({ test, alpha, maxDepth, adjust }: Options, given: boolean): string {
  if (given) return "The links came from a graph that was given, and only their directions were looked for.";
  const sets = typeof maxDepth === "number" ? `up to ${counted(maxDepth, "other variable")}` : "other variables";
  return paragraph(
    `Two variables are linked if no set of ${sets} explains their dependence away.`,
    test !== undefined && `That was judged by ${TESTS.get(`${test}`) ?? "the caller's own test"}.`,
    typeof alpha === "number" &&
      `A dependence counts if chance alone would give it less than ${figure(100 * alpha)}% of the time.`,
    Array.isArray(adjust) && adjust.length > 0 && `Every test and fit allowed for ${joined(adjust)}.`,
  );
}

function onDirections({ method, scorer, refine, stopAfter, require, forbid, tiers, causeOnly }: Options): string {
  const known = [require, forbid, tiers, causeOnly].some((rules) => Array.isArray(rules) && rules.length > 0);
  const choice = scorer ? "the caller's own test chose" : METHODS.get(`${method}`);
  return paragraph(
    known && "Background knowledge bound the search.",
    stopAfter
      ? "Only the directions that the tests imply were kept."
      : choice && `Where the tests left a direction open, a model was fitted both ways, and ${choice}.`,
    refine === true && !stopAfter && "The whole graph was then refined, to restore lost links and drop false ones.",
  );
}

function onRest({ factors, lags, resamples, instruments }: Options): string {
  return paragraph(
    Array.isArray(instruments) && instruments.length > 0 && `These were taken as instruments: ${joined(instruments)}.`,
    factors === "auto" && "Hidden factors and groups of rows were looked for.",
    factors === 0 && "Hidden factors were not looked for.",
    Boolean(lags) &&
      `Causes were also looked for ${typeof lags === "number" ? `up to ${counted(lags, "step")} back` : "in earlier steps"}.`,
    typeof resamples === "number" &&
      resamples > 0 &&
      `The search was repeated on ${counted(resamples, "subsample")}, to see how steady each link is.`,
  );
}

function valueText(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

function tableOf(settings: [string, unknown][]): string {
  const rows = settings.map(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const meaning = capitalized(SCHEMAS.get(name)?.description ?? "");
    return `<th scope="row">${text(flag)}</th><td><div>${text(valueText(value))}</div></td><td>${text(meaning)}</td>`;
  });
  return rows.length > 0 ? `<table>${each("tr", rows)}</table>` : "";
}

/** `variables` is how many were searched, on which some defaults depend. */
export function settingsOf(options: Options, linksGiven: boolean, variables: number): string {
  const settings = Object.entries(options).filter(([, value]) => value !== undefined && valueText(value) !== "");
  const derived: Options = { ...limitsOf(variables, parseOptions(discoverOptions, {})) };
  const isDefault = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(derived[name] ?? SCHEMAS.get(name)?.safeParse(undefined).data) === JSON.stringify(value);
  const defaults = tableOf(settings.filter(isDefault));
  return [
    each("p", [onLinks(options, linksGiven), onDirections(options), onRest(options)].map(text)),
    tableOf(settings.filter((setting) => !isDefault(setting))),
    defaults && `<details><summary>Settings left at their defaults</summary>${defaults}</details>`,
  ].join("");
}

import { type Notice, noticeAbout } from "@causeflow/core";
import { isDate } from "../cells/dates.js";
import { repeatedNames } from "../table.js";

/** MARCH1, SEPT2, DEC1, OCT4... as a spreadsheet shows them, in a few languages. */
const SHOWN_DATE =
  /^(\d\d?[-. ] ?(feb|mar|mär|mrz|apr|sept?|o[ck]t|nov|de[cz])\.?|(mar|mär|mrz|sep|o[ck]t|de[cz])[- ]\d\d)$/i;

export interface DistinctGenes {
  names: string[];
  /** Each repeated symbol, with the names that it became. */
  aliases: Map<string, string[]>;
  notices: Notice[];
}

/** Genes that share a symbol become SYMBOL_ID, or SYMBOL_1, SYMBOL_2... where their ids do not tell them apart. */
export function distinctGenes(symbols: readonly string[], ids?: readonly string[]): DistinctGenes {
  const repeated = repeatedNames(symbols);
  const withIds = symbols.map((symbol, gene) =>
    repeated.has(symbol) && ids?.[gene] ? `${symbol}_${ids[gene]}` : symbol,
  );
  const stillRepeated = repeatedNames(withIds);
  const taken = new Set(withIds);
  const numbers = new Map<string, number>();
  const aliases = new Map([...repeated].map((symbol) => [symbol, [] as string[]]));
  const names = symbols.map((symbol, gene) => {
    let name = withIds[gene];
    if (repeated.has(symbol) && (name === symbol || stillRepeated.has(name))) {
      do {
        numbers.set(symbol, (numbers.get(symbol) ?? 0) + 1);
        name = `${symbol}_${numbers.get(symbol)}`;
      } while (taken.has(name));
    }
    aliases.get(symbol)?.push(name);
    return name;
  });
  const lead = `Genes that share a name were told apart by ${numbers.size > 0 ? "a number or an id" : "their ids"}`;
  return { names, aliases, notices: noticeAbout("duplicate-genes", lead, [...aliases.values()].flat()) };
}

/** A few dates among the names were genes once. Where any names may stand, only a spreadsheet's own spelling tells. */
export function datedGenes(names: readonly string[], areGenes = true): Notice[] {
  const isDated = (name: string): boolean =>
    SHOWN_DATE.test(name.replace(/_\w+$/, "")) || (areGenes && /^\d+[-/.]\w+[-/.]\d/.test(name) && isDate(name));
  const dated = names.filter(isDated);
  const lead = "These names look like genes, such as MARCH1 or SEPT2, that a spreadsheet turned into dates";
  return 2 * dated.length < names.length ? noticeAbout("genes-as-dates", lead, dated) : [];
}

// The options that the reader is given, and what shows while it works.
import { choiceOptionsShape, type ReadOptions } from "@causeflow/read";
import { type Flags, pick } from "./flags.js";
import { isList, type List, namesIn, readList } from "./lists.js";
import { givenShape } from "./options.js";

/** Most files are read before anyone would wonder. */
const QUIET_MS = 500;
const CLEAR_LINE = "\r\x1b[K";

export interface Choice {
  options: ReadOptions & { given?: string[] };
  /** Why a list could not be expanded, unless it proves to be a column's own name. */
  fault?: unknown;
  /** The same flags as a search takes them, now that the columns are known. */
  settle(columns: readonly string[]): Flags;
}

/** The flags that choose genes, which are needed before the columns are known. Each @file is read once: it may be a pipe. */
export async function choiceOf(flags: Flags): Promise<Choice> {
  const own: Flags = pick({ ...choiceOptionsShape, ...givenShape }, flags);
  const lists: { option: string; typed: string; list?: List; fault?: unknown }[] = [];
  for (const [option, value] of Object.entries(own)) {
    for (const typed of isList(option) ? (value as string[]) : []) {
      const outcome = await readList(option, typed).then(
        (list) => ({ list }),
        (fault: unknown) => ({ fault }),
      );
      lists.push({ option, typed, ...outcome });
    }
  }
  const gather = (namesOf: (list: (typeof lists)[number]) => string[]): Flags => {
    const expanded = lists.map(({ option }) => [
      option,
      lists.filter((list) => list.option === option).flatMap(namesOf),
    ]);
    return { ...own, ...Object.fromEntries(expanded) };
  };
  return {
    options: gather(({ typed, list }) => list?.names ?? [typed]),
    fault: lists.find(({ fault }) => fault)?.fault,
    settle: (columns) =>
      gather(({ typed, list, fault }) => {
        if (columns.includes(typed)) return [typed];
        if (!list) throw fault;
        return namesIn(list, columns);
      }),
  };
}

export function readingProgress(isShown: boolean): { show(share: number): void; close(): void } {
  const start = performance.now();
  let isDrawn = false;
  return {
    show(share) {
      if (!isShown || performance.now() - start < QUIET_MS) return;
      isDrawn = true;
      process.stderr.write(`${CLEAR_LINE}Reading ${Math.floor(100 * share)}%`);
    },
    close() {
      if (isDrawn) process.stderr.write(CLEAR_LINE);
    },
  };
}

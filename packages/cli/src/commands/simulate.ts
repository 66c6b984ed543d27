import { InputError } from "@causeflow/core";
import { formatOfPath } from "@causeflow/formats";
import { render } from "@causeflow/report";
import { simulate, simulateOptionsShape } from "@causeflow/simulation";
import type { Invocation } from "../catalogue/entry.js";
import { EXIT } from "../exit-codes.js";
import { checkWritable, writeFile } from "../files.js";
import { pick } from "../flags.js";
import { simulateOutputShape } from "../options.js";
import { print } from "../terminal.js";

/** A large table would not fit in one string, so it is written in pieces of about this many cells. */
const PIECE_CELLS = 100_000;

/** The names are ours and the cells are numbers, dates or names, so nothing needs quoting. */
function* toCsv(table: Record<string, ArrayLike<number | string>>): Iterable<string> {
  const columns = Object.values(table);
  const rows = columns[0].length;
  const pieceRows = Math.ceil(PIECE_CELLS / columns.length);
  yield `${Object.keys(table).join(",")}\n`;
  for (let first = 0; first < rows; first += pieceRows) {
    const toLine = (_: unknown, offset: number): string =>
      `${columns.map((cells) => cells[first + offset]).join(",")}\n`;
    yield Array.from({ length: Math.min(pieceRows, rows - first) }, toLine).join("");
  }
}

export async function run({ flags, log }: Invocation): Promise<number> {
  const paths = pick(simulateOutputShape, flags);
  const { output = [] } = paths;
  const tables = [...output, ...(paths.labels ? [paths.labels] : [])];
  for (const path of tables) formatOfPath(path, ["csv"]);
  const graph = paths.truth && { path: paths.truth, format: formatOfPath(paths.truth) };
  checkWritable(graph ? [...tables, graph.path] : tables);

  const { data, truth, labels } = simulate(pick(simulateOptionsShape, flags));
  if (paths.labels) {
    if (!labels) throw new InputError("--labels needs a mixture. Set --model to one such as mixture-f1.");
    await writeFile(paths.labels, toCsv({ label: labels }), log);
  }
  if (graph) await writeFile(graph.path, await render(truth, graph.format), log);
  for (const path of output) await writeFile(path, toCsv(data), log);
  if (output.length === 0) await print(toCsv(data));
  return EXIT.done;
}

import { contrast, renderContrast } from "@causeflow/causeflow";
import { grouped, listed } from "@causeflow/core";
import type { PictureFormat } from "@causeflow/formats";
import { alignRows, delimited, PICTURE_FORMATS, visible } from "@causeflow/formats";
import type { Contrast, LinkChange, Shift, Source } from "@causeflow/questions";
import { contrastOptionsShape, SHOWN_Q_VALUE } from "@causeflow/questions";
import { chunks } from "@causeflow/stage";
import { figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { contrastOutputShape } from "../catalogue/questions.js";
import { deliver } from "../deliver.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, openTable } from "../input.js";
import { createProgress } from "../progress.js";
import type { Content } from "../terminal.js";

/** Of each kind, in the table for people. */
const SHOWN_ROWS = 12;
/** A screen has millions of rows, which are too many for one string. */
const ROWS_PER_PIECE = 20_000;
const KINDS = { shifts: "shift", sources: "source", links: "link" } as const;
const LISTS = Object.keys(KINDS) as (keyof typeof KINDS)[];
const FIELDS = [
  "condition",
  "variable",
  "change",
  "low",
  "high",
  "score",
  "source",
  "target",
  "directed",
  "before",
  "after",
  "qValue",
];

async function section<Finding extends Shift | Source | LinkChange>(
  heading: string,
  findings: readonly Finding[],
  titles: string[],
  cellsOf: (finding: Finding) => [string, ...number[]],
): Promise<string[]> {
  const found = findings.filter(({ qValue }) => qValue <= SHOWN_Q_VALUE);
  const count = `${heading}: ${grouped(found.length)} of ${grouped(findings.length)} tested`;
  if (found.length === 0) return ["", count];
  const rows = found.slice(0, SHOWN_ROWS).map((finding) => {
    const [name, ...figures] = cellsOf(finding);
    return [finding.condition, name, ...[...figures, finding.qValue].map(figure)].map(visible);
  });
  const lines = await alignRows([["condition", ...titles, "q"], ...rows], (column) => column > 1);
  const more =
    found.length > rows.length ? [`...and ${grouped(found.length - rows.length)} more; -o FILE.csv has them all.`] : [];
  return ["", count, ...[...lines, ...more].map((line) => `  ${line}`)];
}

async function describe({ baseline, split, shifts, sources, links, notices }: Contrast): Promise<string> {
  if (notices.some(({ code }) => code === "no-break")) return toText(["No break was found."]);
  const against = split
    ? `From ${split} on, against before`
    : `Against ${baseline.length > 0 ? listed(baseline) : "all the other conditions"}`;
  return toText([
    `${against}, at q <= ${SHOWN_Q_VALUE}`,
    ...(await section("Shifts", shifts, ["variable", "change", "low", "high"], ({ variable, change, low, high }) => [
      variable,
      change,
      low,
      high,
    ])),
    ...(await section("Sources", sources, ["variable", "score"], ({ variable, score }) => [variable, score])),
    ...(await section(
      "Changed links",
      links,
      ["link", "before", "after"],
      ({ source, target, directed, before, after }) => [`${source} ${directed ? "->" : "--"} ${target}`, before, after],
    )),
  ]);
}

async function toRows(result: Contrast, format: "csv" | "tsv"): Promise<string[]> {
  const pieces = [await delimited([["kind", ...FIELDS]], format)];
  for (const list of LISTS) {
    for (const some of chunks<object>(result[list], ROWS_PER_PIECE)) {
      const rows = some.map((finding) => [KINDS[list], ...FIELDS.map((field) => Reflect.get(finding, field))]);
      pieces.push(await delimited(rows, format));
    }
  }
  return pieces;
}

/** One finding a line. */
function* toJsonLines({ shifts, sources, links, ...rest }: Contrast): Generator<string> {
  yield toJson(rest).replace(/\n}\n$/, "");
  for (const [list, findings] of Object.entries<object[]>({ shifts, sources, links })) {
    yield `,\n  "${list}": [`;
    for (const [at, some] of chunks(findings, ROWS_PER_PIECE).entries()) {
      yield `${at > 0 ? "," : ""}${some.map((finding) => `\n    ${JSON.stringify(finding)}`)}`;
    }
    yield "\n  ]";
  }
  yield "\n}\n";
}

/** Apart from `run`, so that the table is let go before the result is written. */
async function compare({ args, flags, log }: Invocation): Promise<Contrast> {
  const { table, options } = await openTable(args, flags);
  const progress = await createProgress(log, process.stderr.isTTY && !flags.quiet);
  return contrast(table, { ...pick(contrastOptionsShape, options), onEvent: progress.show }).finally(progress.close);
}

export async function run(invocation: Invocation): Promise<number> {
  const { args, flags, log } = invocation;
  const { output, format } = pick(contrastOutputShape, flags);
  const files = destinationsOf(output, ["csv", "tsv", "json", ...PICTURE_FORMATS], inputFiles(args, flags));
  const result = await compare(invocation);
  const write = (kind: typeof format | PictureFormat): Content | Promise<Content> => {
    if (kind === "table") return describe(result);
    if (kind === "json") return toJsonLines(result);
    return kind === "csv" || kind === "tsv" ? toRows(result, kind) : renderContrast(result, kind);
  };
  await deliver(write, { files, shown: format, log });
  return EXIT.done;
}

import { FORMAT_VERSION, InputError, type Notice } from "@causeflow/core";
import { type GraphInput, serialize } from "@causeflow/graph";
import { type Finding, Findings, type Pair, type Result } from "./findings.js";
import { phrase } from "./sentence.js";
import { judge, type Verdict } from "./verdict.js";
import { paragraph } from "./words.js";

export type Explanation = Verdict & {
  pair: Pair;
  sentence: string;
  /** What else links the two: an arrow back, a hidden cause, or arrows at other lags. */
  further?: Finding[];
  /** The grave notices that name either variable. */
  warnings?: Notice[];
};

function checkedPair(findings: Findings, a: string, b: string): Pair {
  const pair: Pair = [`${a}`, `${b}`];
  const unknown = pair.filter((name) => !findings.nodes.has(name));
  if (unknown.length > 0)
    throw new InputError(`The graph has no variable ${unknown.map((name) => JSON.stringify(name)).join(" or ")}.`);
  if (pair[0] === pair[1] && findings.pastOf(pair[0]).length === 0)
    throw new InputError(`Give two different variables, not ${JSON.stringify(a)} twice.`);
  return pair;
}

/** The pairs that two names stand for. Two series stand for their present values, and for each one's past too. */
function pairsMeant(findings: Findings, [a, b]: Pair): Pair[] {
  if (findings.timeOf(a).lag > 0 || findings.timeOf(b).lag > 0) return [[a, b]];
  const leading = findings.pastOf(a).map((copy): Pair => [copy, b]);
  return a === b ? leading : [[a, b], ...leading, ...findings.pastOf(b).map((copy): Pair => [a, copy])];
}

/** Why no link is there: for each of the pairs that once had one, or else for the first. */
function absences(findings: Findings, meant: Pair[]): { ends: Pair; verdict: Verdict }[] {
  const all = meant.map((ends) => ({ ends, verdict: judge(findings, ends) }));
  const taken = all.filter(({ verdict }) => verdict.verdict === "removed" || verdict.verdict === "below-threshold");
  return taken.length > 0 ? taken : all.slice(0, 1);
}

/** Says why two variables of a result are, or are not, linked. A series' name stands for its lags too. */
export function explain(graph: GraphInput, a: string, b: string): Explanation {
  const findings = new Findings(serialize(graph) as Result);
  if (!findings.isResult) {
    throw new InputError(`Only a causeflow result of format version ${FORMAT_VERSION} holds the evidence to explain.`);
  }
  const pair = checkedPair(findings, a, b);
  const meant = pairsMeant(findings, pair);
  const found = meant.flatMap((ends) => findings.between(ends).map((verdict) => ({ ends, verdict })));
  const told = found.length > 0 ? found : absences(findings, meant);
  const columns = [...pair, ...pair.map((name) => findings.timeOf(name).column)];
  const warnings = findings.attributes.notices.filter(
    (notice) => notice.grave && notice.columns.some((name) => columns.includes(name)),
  );
  return {
    pair,
    ...told[0].verdict,
    sentence: paragraph(
      ...told.map(({ ends, verdict }) => phrase(findings, verdict, ends)),
      found.length === 0 && meant.length > 1 && "No link was found at any other lag.",
    ),
    ...(found.length > 1 && { further: found.slice(1).map(({ verdict }) => verdict) }),
    ...(warnings.length > 0 && { warnings }),
  };
}

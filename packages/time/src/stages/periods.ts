// Whether each edge of rows in time holds all through the period.

import { type Edge, isConfounded, isDirected } from "@causeflow/graph";
import type { Ask } from "@causeflow/stage";
import { timesOf } from "../history.js";
import type { Term } from "../past.js";
import type { PeriodQuestion } from "../period.js";
import type { TimedState } from "./model.js";
import { positionsOf } from "./retest.js";
import { period } from "./tasks.js";

function dateOf(time: number): string {
  return new Date(time).toISOString().replace(/(T00:00:00)?\.000Z$/, "");
}

/** The edges, each with its `period`. Each is judged given its effect's other causes and its past. */
export async function withPeriods({ edges, nodes, time }: TimedState, ask: Ask): Promise<Edge[]> {
  if (!time) return edges;
  const positions = positionsOf(time);
  const terms = new Map<string, Term>();
  for (const { name, column, lag } of nodes) {
    const source = positions.get(column);
    if (source !== undefined) terms.set(name, { source, lag, curved: true });
  }
  const questions = new Map<Edge, PeriodQuestion>();
  for (const edge of edges) {
    const [cause, effect] = [terms.get(edge.source), terms.get(edge.target)];
    const equation = time.equations.find((each) => each.effect === effect?.source);
    if (!cause || !equation || effect?.lag !== 0 || isConfounded(edge)) continue;
    const causes = edges
      .filter((other) => other === edge || (other.target === edge.target && isDirected(other)))
      .flatMap(({ source }) => terms.get(source) ?? []);
    const own = equation.terms.filter(({ source }) => source === equation.effect);
    questions.set(edge, {
      equation: { ...equation, terms: [...own, ...causes] },
      cause: { source: cause.source, lag: cause.lag },
      inSpread: edge.evidence.actsOn === "spread",
    });
  }
  const answers = await ask.tasks(time.history, period, [...questions.values()]);
  const parts = new Map([...questions.keys()].map((edge, at) => [edge, answers[at]]));
  const { design } = time.history;
  const { dated } = timesOf(design);
  // Without a column of times, they are the rows' places from 0.
  const label = (moment: number): string => (dated ? dateOf(moment) : `${moment + Number(!design.time)}`);
  return edges.map((edge): Edge => {
    const part = parts.get(edge);
    if (part === undefined) return edge;
    const found = part && ({ holds: "in-part", from: label(part[0]), to: label(part[1]) } as const);
    return { ...edge, evidence: { ...edge.evidence, period: found ?? { holds: "throughout" } } };
  });
}

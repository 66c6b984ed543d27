import { type Notice, parseOptions } from "@causeflow/core";
import { type GraphInput, readGivenGraph } from "@causeflow/graph";
import { type Data, type Table, toTable } from "@causeflow/read";
import type { Engine } from "@causeflow/stage";
import { type DoseResponse, doseResponseIn, type Effect, effectIn } from "./effect.js";
import { mechanismIn, type NodeMechanism } from "./mechanism.js";
import { atOnce, watched } from "./model/work.js";
import type { ResponsesQuestion } from "./questions.js";
import { type EffectModelOptions, type EffectQuestion, effectModelOptions, type WhatIfQuestion } from "./questions.js";
import type { Responses } from "./responses.js";
import { responsesIn } from "./responses.js";
import { type EffectStudy, settingsFor, studyEffects } from "./study.js";
import { type Counterfactuals, whatIfIn } from "./what-if.js";

/** A graph with its data. Each mechanism is fitted when a question first needs it, and kept. */
export interface EffectModel {
  /** The rows analysed, and the graph's columns. */
  rows: number;
  columns: string[];
  /** What preparing the data changed or assumed. */
  notices: Notice[];
  effect(question: EffectQuestion): Effect;
  doseResponse(question: EffectQuestion): DoseResponse;
  responses(question?: ResponsesQuestion): Responses;
  whatIf(question: WhatIfQuestion): Counterfactuals;
  mechanism(name: string): NodeMechanism;
}

export interface Effects {
  /** Readies a result, or a graph of your own, for any number of questions. */
  fitEffects(graph: GraphInput, data: Data, options?: EffectModelOptions): Promise<EffectModel>;
  /** The total effect of setting the cause, through every path, with a 95% interval. */
  estimateEffect(graph: GraphInput, data: Data, question: EffectQuestion & EffectModelOptions): Promise<Effect>;
  /** For a graph with lags: every series' response to every other's shock, and the shares of their forecast variance. */
  estimateResponses(
    graph: GraphInput,
    data: Data,
    question?: ResponsesQuestion & EffectModelOptions,
  ): Promise<Responses>;
  /** Every column as each row would have had it, with its own noise. */
  whatIf(
    graph: GraphInput,
    data: Data,
    question: WhatIfQuestion & EffectModelOptions & { onNotice?(notice: Notice): void },
  ): Promise<Record<string, Float64Array>>;
}

function isSameTable(a: Table, b: Table): boolean {
  if (a === b) return true;
  const outline = ({ columns }: Table): string =>
    JSON.stringify(columns.map(({ values, ...rest }) => [rest, values.length]));
  return (
    outline(a) === outline(b) &&
    a.columns.every(({ values }, at) => values.every((value, row) => Object.is(value, b.columns[at].values[row])))
  );
}

/** The options that are about the data, and the rest. */
function split<Question extends object>(asked?: Question): [EffectModelOptions, Question] {
  const entries = Object.entries(asked ?? {});
  const [options, question] = [true, false].map((wanted) =>
    Object.fromEntries(entries.filter(([name]) => Object.hasOwn(effectModelOptions.shape, name) === wanted)),
  );
  return [options, question as Question];
}

/** The functions share the latest fits of each data object, for as long as it lives and neither it nor the graph changes. */
export function effectsOn(engine: Engine): Effects {
  const latest = new WeakMap<object, { key: string; study: EffectStudy }>();

  async function studyOf(graph: GraphInput, data: Data, asked?: EffectModelOptions): Promise<EffectStudy> {
    const [given, table] = [readGivenGraph(graph, { loops: true }), toTable(data)];
    const { signal, onProgress, ...wanted } = parseOptions(effectModelOptions, asked);
    signal?.throwIfAborted();
    const options = await settingsFor(given, wanted, engine.host);
    const key = JSON.stringify([given, options], (_, value) => (typeof value === "bigint" ? `${value}` : value));
    const known = latest.get(data);
    if (known?.key === key && isSameTable(known.study.table, table)) return known.study;
    const study = await studyEffects(engine, given, table, options, signal);
    latest.set(data, { key, study });
    return study;
  }

  return {
    async fitEffects(graph, data, options) {
      const study = await studyOf(graph, data, options);
      return {
        rows: study.dataset.rows,
        columns: [...study.columns],
        notices: [...study.notices],
        effect: (question) => atOnce(effectIn(study, question)),
        doseResponse: (question) => atOnce(doseResponseIn(study, question)),
        responses: (question) => atOnce(responsesIn(study, question)),
        whatIf: (question) => atOnce(whatIfIn(study, question)),
        mechanism: (name) => mechanismIn(study, name),
      };
    },
    async estimateEffect(graph, data, asked) {
      const [options, question] = split(asked);
      return watched(effectIn(await studyOf(graph, data, options), question), options);
    },
    async estimateResponses(graph, data, asked) {
      const [options, question] = split(asked);
      return watched(responsesIn(await studyOf(graph, data, options), question), options);
    },
    async whatIf(graph, data, asked) {
      const [options, { onNotice, ...question }] = split(asked);
      const { columns, notices } = await watched(whatIfIn(await studyOf(graph, data, options), question), options);
      for (const notice of notices) onNotice?.(notice);
      return columns;
    },
  };
}

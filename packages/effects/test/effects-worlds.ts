// Tables whose equations are known, so that the answer to any question can be had by running them again.
import { createRandom, type Random } from "@causeflow/numerics";
import { engineOn } from "@causeflow/pipeline";
import { expect } from "vitest";
import { inCallingThread } from "../../pipeline/src/runner.js";
import type { Host } from "../../stage/src/host.js";
import { effectsOn } from "../src/index.js";

export const HOST: Host = {
  machine: () => ({ cores: 1, bytes: 8e9 }),
  readText: () => Promise.reject(new Error("These tests have no files.")),
  openExecutor: async () => inCallingThread(),
};

export const { estimateEffect, estimateResponses, fitEffects, whatIf } = effectsOn(engineOn(HOST));

type Row = Record<string, number>;
export type Equations = Record<string, (row: Row, random: Random, before: Row, at: number) => number>;

/** The same seed gives the same noise, whatever is set. */
export function sample(
  equations: Equations,
  rows: number,
  seed = 1,
  set: Record<string, (value: number) => number> = {},
) {
  const random = createRandom(seed);
  const names = Object.keys(equations);
  const columns = Object.fromEntries(names.map((name): [string, number[]] => [name, []]));
  let before: Row = Object.fromEntries(names.map((name) => [name, 0]));
  for (let at = 0; at < rows; at++) {
    const row: Row = {};
    for (const name of names) {
      const natural = equations[name](row, random, before, at);
      row[name] = set[name]?.(natural) ?? natural;
      columns[name].push(row[name]);
    }
    before = row;
  }
  return columns;
}

/** Edges as "a -> b"; "a ?> b" is undecided, and "a -- b" undirected. */
export function graphOf(edges: string[], attributes: object = {}, more: string[] = []) {
  const parts = edges.map((edge) => edge.split(" "));
  return {
    attributes,
    nodes: [...new Set([...parts.flatMap(([source, , target]) => [source, target]), ...more])].map((key) => ({ key })),
    edges: parts.map(([source, mark, target]) => ({
      source,
      target,
      undirected: mark === "--",
      attributes: mark === "?>" ? { decided: false, confidence: 0.6 } : {},
    })),
  };
}

export const noise = (_: Row, random: Random) => random.gaussian();
export const days = (count: number) => Array.from({ length: count }, (_, at) => new Date(Date.UTC(2020, 0, 1 + at)));

/** One 95% interval in twenty misses, so a single one is given half as much again. */
export function expectAround(interval: { low: number; high: number } | undefined, truth: number, width: number) {
  const { low = Number.NaN, high = Number.NaN } = interval ?? {};
  expect(Math.abs((low + high) / 2 - truth)).toBeLessThan(0.75 * (high - low));
  expect(high - low).toBeLessThan(width);
}

export const STEP = { from: 0, to: 1 };
export const codesOf = ({ notices }: { notices: { code: string }[] }) => notices.map(({ code }) => code);

/** The same graph as a search would give it. */
export const foundOf = (edges: string[], more: string[] = [], options: object = {}) =>
  graphOf(edges, { formatVersion: 1, options }, more);

// Whole graphs beside causal-learn's methods, and on awkward columns.

import { discover } from "@causeflow/causeflow";
import { createRandom, mean } from "@causeflow/numerics";
import { type SimulateOptions, type Simulation, simulate } from "@causeflow/simulation";
import type { DiscoverOptions } from "@causeflow/stage";
import { type PeerMethod, runPeer } from "../peers.js";
import { printTable } from "../table.js";
import { SEEDS } from "./decided.js";
import { type Arrow, countArrows } from "./public-sets.js";
import type { Section } from "./section.js";

const MODELS = ["dag-lsnm", "dag-anm", "dag-interacting", "dag-post-nonlinear", "dag-lingam", "dag-gaussian"] as const;
const HEADER = MODELS.map((model) => model.slice("dag-".length));
const DENSE = { variables: 20, edges: 40, rows: 1000 };
const SMALL = { variables: 10, edges: 12, rows: 1000 };
const PEERS: [string, PeerMethod][] = [
  ["causal-learn PC, Fisher z", "fisherz"],
  ["causal-learn PC, RCIT", "rcit"],
  ["causal-learn BOSS", "boss"],
  ["causal-learn DirectLiNGAM", "lingam"],
];
/** PC with RCIT takes minutes on a dense graph, so it runs on the small ones only. */
const SLOW_PEER = "rcit";

const DAMAGE: Record<string, (value: number, chance: number) => number> = {
  "log-normal columns": Math.exp,
  "rounded to half a deviation": (value) => Math.round(2 * value),
  "0.4% wild values": (value, chance) => (chance < 0.004 ? 1e6 * (chance - 0.001) : value),
  "5% missing cells": (value, chance) => (chance < 0.05 ? Number.NaN : value),
  "clipped, about 40% tied": (value) => Math.max(value, -0.3),
};

function arrowF1(edges: Arrow[], { truth }: Simulation): number {
  const [right, all] = countArrows(
    edges,
    truth.mapEdges((_key, _attributes, source, target): Arrow => [source, target]),
  );
  return (2 * right) / (all + truth.size);
}

/** Our mean F1 in each family. */
async function ours(suites: Simulation[][], options: DiscoverOptions): Promise<number[]> {
  const means: number[] = [];
  for (const suite of suites) {
    const scores: number[] = [];
    for (const simulation of suite) {
      const graph = await discover(simulation.columns, { ...options, workers: 1 });
      scores.push(
        arrowF1(
          graph.mapEdges((_key, _attributes, source, target) => [source, target]),
          simulation,
        ),
      );
    }
    means.push(mean(scores));
  }
  return means;
}

function peerRows(suites: Simulation[][], withSlow: boolean): (string | number)[][] {
  if (!process.env.PEER_PYTHON) return [];
  return PEERS.filter(([, method]) => withSlow || method !== SLOW_PEER).map(([name, method]) => [
    name,
    ...suites.map((suite) => mean(suite.map((one) => arrowF1(runPeer(method, one.columns)?.edges ?? [], one)))),
  ]);
}

function suitesOf(shape: SimulateOptions): Simulation[][] {
  return MODELS.map((model) => SEEDS.map((seed) => simulate({ ...shape, model, seed })));
}

function damaged(suites: Simulation[][], damage: (typeof DAMAGE)[string]): Simulation[][] {
  const random = createRandom(1);
  return suites.map((suite) =>
    suite.map((one) => {
      const columns = Object.entries(one.columns).map(([name, values]) => [
        name,
        values.map((value) => damage(value, random.unit())),
      ]);
      return { ...one, columns: Object.fromEntries(columns) };
    }),
  );
}

const graphs: Section = async () => {
  for (const shape of [DENSE, SMALL]) {
    const suites = suitesOf(shape);
    printTable(
      `Arrow F1: ${shape.variables} variables, ${shape.edges} edges, ${shape.rows} rows`,
      ["Method", ...HEADER],
      [
        ["causeflow", ...(await ours(suites, {}))],
        ["causeflow --no-refine", ...(await ours(suites, { refine: false }))],
        ...peerRows(suites, shape === SMALL),
      ],
    );
  }
  const rows: (string | number)[][] = [];
  for (const count of [100, 300])
    rows.push([`${count} rows`, ...(await ours(suitesOf({ ...SMALL, rows: count }), {}))]);
  for (const [name, damage] of Object.entries(DAMAGE))
    rows.push([name, ...(await ours(damaged(suitesOf(SMALL), damage), {}))]);
  printTable("Arrow F1 of the small graphs, on harder data", ["Data", ...HEADER], rows);
};

export default graphs;

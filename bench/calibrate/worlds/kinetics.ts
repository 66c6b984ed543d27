// How genes set each other's rates, and how their levels are read.

import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, filled, spanning } from "./draws.js";
import type { Wiring } from "./wiring.js";
import { closeLoops, wire } from "./wiring.js";

interface Regulation {
  source: number;
  /** The level at which it acts by half, and how steeply. */
  half: number;
  steepness: number;
  represses: boolean;
  weight: number;
  /** Whether it binds only together with the one before it. */
  joins: boolean;
}

interface Gene {
  regulations: Regulation[];
  /** Its regulators' parts multiply, or are averaged, or each site of them adds to a basal rate or takes from it. */
  form: "product" | "mean" | "sites";
  leak: number;
}

const clamped = (rate: number): number => Math.min(1, Math.max(0, rate));

function boundShare({ source, half, steepness }: Regulation, levels: Values): number {
  return 1 / (1 + (half / Math.max(1e-6, levels[source])) ** steepness);
}

function bySites({ regulations, leak }: Gene, levels: Values): number {
  let [rate, up, down, site] = [0, 0, 0, 1];
  for (const [at, regulation] of regulations.entries()) {
    const { represses, weight, joins } = regulation;
    site *= boundShare(regulation, levels);
    if (joins && at + 1 < regulations.length) continue;
    rate += (represses ? -weight : weight) * site;
    if (represses) down += weight;
    else up += weight;
    site = 1;
  }
  return clamped(leak + (down + rate) / Math.max(up + down, 0.4));
}

export class Kinetics {
  readonly wiring: Wiring;
  private readonly genes: Gene[];
  /** The rate of a gene that nothing regulates. */
  private readonly free: number;

  constructor(random: Random, genes: number, feedback: number, steepest: number) {
    this.wiring = wire(random, genes, chance(random, 0.8) ? "hubs" : undefined, random.between(1, 2.5));
    closeLoops(random, this.wiring, Math.round(feedback * genes));
    const [repression, hasSites] = [random.between(0.2, 0.55), chance(random, 0.55)];
    this.free = hasSites ? random.between(0.55, 0.9) : 0.6;
    this.genes = this.wiring.map((parents) => ({
      regulations: parents.map((source) => ({
        source,
        half: hasSites ? random.between(0.02, 1) : random.between(0.15, 0.85),
        steepness: random.between(1, steepest),
        represses: chance(random, repression),
        weight: random.between(0.3, 1),
        joins: chance(random, 0.25),
      })),
      form: hasSites ? "sites" : drawOne(random, ["product", "mean"] as const),
      leak: spanning(random, 0.01, 0.2),
    }));
  }

  /** A gene's rate, from 0 to about 1. */
  rate(gene: number, levels: Values): number {
    const { regulations, form, leak } = this.genes[gene];
    if (regulations.length === 0) return this.free;
    if (form === "sites") return bySites(this.genes[gene], levels);
    let [product, sum, weights] = [1, 0, 0];
    for (const regulation of regulations) {
      const { represses, weight } = regulation;
      const bound = boundShare(regulation, levels);
      const part = represses ? 1 - bound : bound;
      product *= 1 - Math.sqrt(weight) * (1 - part);
      sum += weight * part;
      weights += weight;
    }
    return leak + (form === "product" ? product : sum / weights);
  }

  /** Moves the levels to where they rest, given what `rateOf` makes of each gene's rate. */
  settle(levels: Values, rateOf: (gene: number, rate: number) => number): void {
    const sweeps = this.wiring.some((parents, gene) => parents.some((parent) => parent > gene)) ? 8 : 1;
    for (let sweep = 0; sweep < sweeps; sweep++) {
      for (let gene = 0; gene < levels.length; gene++) levels[gene] = rateOf(gene, this.rate(gene, levels));
    }
  }

  /** One step of a path, with noise that grows with the traffic. */
  advance(
    random: Random,
    levels: Values,
    speeds: Values,
    noise: number,
    rateOf: (gene: number, rate: number) => number,
  ): void {
    const rates = levels.map((_, gene) => rateOf(gene, this.rate(gene, levels)));
    for (let gene = 0; gene < levels.length; gene++) {
      const jolt = noise * Math.sqrt(speeds[gene] * (rates[gene] + levels[gene])) * random.gaussian();
      levels[gene] = Math.abs(levels[gene] + speeds[gene] * (rates[gene] - levels[gene]) + jolt);
    }
  }
}

/** Rows of levels, as columns that an array or a sequencer would give. An array is noisier where it is dim. */
export function readOut(random: Random, rows: readonly Values[]): Values[] {
  const [relative, absolute] = [spanning(random, 0.02, 0.3), spanning(random, 0.003, 0.06)];
  const [isLogged, dimness] = [chance(random, 0.2), drawOne(random, [0, 0.3, 0.5])];
  return Array.from(rows[0], (_, gene) =>
    filled(rows.length, (row) => {
      const level = rows[row][gene];
      const blur = relative * (0.4 / (level + 0.02)) ** dimness;
      const reading = Math.abs(level * Math.exp(blur * random.gaussian()) + absolute * random.gaussian());
      return isLogged ? Math.log(0.02 + reading) : reading;
    }),
  );
}

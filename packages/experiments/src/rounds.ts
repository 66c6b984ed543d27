// One round judges each link given the present parents, and rearranges the graph.

import { ascending, type Knowledge, type Pdag, pairKey } from "@causeflow/graph";
import { arrange, TELLING_LEAD } from "./arrange.js";
import type { Experiment } from "./experiment.js";
import type { Members } from "./family.js";
import type { Invariance } from "./invariance.js";
import { ancestralPartners, onePerTarget, suspectedLinks } from "./links.js";
import type { CauseAnswer, CauseQuestion, FamilyAnswer, FamilyQuestion } from "./questions.js";
import type { Totals } from "./totals.js";
import { hiddenOddsAmong, judge, type Prior, SILENT, type Support, type Verdict } from "./verdict.js";

/** A link is dropped only where its p-value is above this, whatever the search's level. */
const DROPPING_LEVEL = 0.01;

export interface Weighing {
  experiment: Experiment;
  totals: Totals;
  links: readonly Prior[];
  knowledge: Knowledge;
  /** True where no link may be added, dropped or put down to a hidden cause. */
  fixedLinks: boolean;
  alpha: number;
  askFamilies(questions: FamilyQuestion[]): Promise<(FamilyAnswer | null)[]>;
  askCauses(questions: CauseQuestion[]): Promise<(CauseAnswer | null)[]>;
}

/** By `pairKey`, what parted each link that was dropped. */
export type Dropped = Map<number, { given: readonly number[]; pValue: number }>;

const keyOf = ({ source, target }: Prior | Verdict): number => pairKey(source, target);

/** A link, with the question and the answer for each of its directions. */
interface Hearing {
  verdict: Verdict;
  sides: { question: CauseQuestion; support: Support }[];
}

export class Rounds {
  verdicts = new Map<number, Verdict>();
  graph: Pdag;
  found: number[][];
  readonly dropped: Dropped = new Map();
  private hiddenOdds = hiddenOddsAmong([]);
  private partners: number[][] = [];
  readonly priors: Map<number, Prior>;
  /** The source of each required arrow. */
  private readonly required: Map<number, number>;

  constructor(readonly weighing: Weighing) {
    this.priors = new Map(weighing.links.map((link) => [keyOf(link), link]));
    this.required = new Map(weighing.knowledge.required.map(([source, target]) => [pairKey(source, target), source]));
    this.found = weighing.experiment.namedIn.map(() => []);
    this.graph = this.adopt(weighing.links.map((link) => this.verdictOn(link, SILENT, SILENT)));
  }

  families(): FamilyQuestion[] {
    return this.found.map((_, child) => this.familyOf(child));
  }

  adopt(verdicts: readonly Verdict[]): Pdag {
    this.verdicts = new Map(verdicts.map((verdict) => [keyOf(verdict), verdict]));
    const arrows = new Map([...this.verdicts].filter(([, { confounded }]) => !confounded));
    this.graph = arrange(this.found.length, arrows, this.priors, this.weighing.knowledge);
    this.hiddenOdds = hiddenOddsAmong(verdicts);
    this.partners = ancestralPartners(this.graph, this.verdicts);
    return this.graph;
  }

  async next(invariance: Invariance): Promise<void> {
    const { experiment, knowledge, fixedLinks } = this.weighing;
    const standing = [...this.verdicts.keys()].flatMap((key) => this.priors.get(key) ?? []);
    const suspected = fixedLinks ? [] : suspectedLinks(experiment, knowledge, this.graph, this.found);
    const heard = await this.hear(
      [...standing, ...suspected.filter((link) => !this.verdicts.has(keyOf(link)))],
      invariance,
    );
    const verdicts = heard.map(({ verdict }) => verdict);
    const needless = this.idleAmong(heard.slice(0, standing.length));
    const before = this.graph;
    const { parents } = this.adopt(verdicts.slice(0, standing.length));

    // What was learnt given some parents is acted on only if this round has not changed them.
    const idle = onePerTarget(
      needless.filter(({ target, given }) => given.every((parent) => parents[target].has(parent))),
      ({ pValue }) => pValue,
    );
    for (const { key, given, pValue } of idle) this.dropped.set(key, { given, pValue });
    const kept = [...this.verdicts.values()].filter((verdict) => !this.dropped.has(keyOf(verdict)));
    const isSettled = (child: number): boolean =>
      [...parents[child]].every((parent) => before.parents[child].has(parent));
    const clear = verdicts
      .slice(standing.length)
      .filter(({ target, gain, linkOdds }) => isSettled(target) && Math.min(gain, linkOdds) > TELLING_LEAD);
    const added = onePerTarget(clear, ({ linkOdds }) => linkOdds);
    for (const verdict of added) {
      const [key, { source, target }] = [keyOf(verdict), verdict];
      if (!this.priors.has(key)) this.priors.set(key, { source, target, logOdds: 0, confounded: false, found: false });
      this.dropped.delete(key);
    }
    if (added.length + idle.length > 0) this.adopt([...kept, ...added]);
  }

  private async hear(links: readonly Prior[], invariance: Invariance): Promise<Hearing[]> {
    const arrows = links.flatMap(({ source, target }) => [
      { cause: source, ...this.familyOf(target, source) },
      { cause: target, ...this.familyOf(source, target) },
    ]);
    // A level speaks of an arrow only if it moves the cause in a way that the child's other parents don't.
    const moves = await this.weighing.askFamilies(
      arrows.map(({ cause, parents }) => ({ ...this.membersOf(cause), parents, partners: [] })),
    );
    const questions = arrows.map((arrow, at) => ({ ...arrow, levels: invariance.movers(arrow.cause, moves[at]) }));
    const sides = (await this.weighing.askCauses(questions)).map((answer, at) => {
      const question = questions[at];
      const acting = this.membersOf(question.cause).own;
      return { question, support: answer ? invariance.supportOf(question, answer, acting) : SILENT };
    });
    return links.map((link, at) => ({
      verdict: this.verdictOn(link, sides[2 * at].support, sides[2 * at + 1].support),
      sides: sides.slice(2 * at, 2 * at + 2),
    }));
  }

  /** The links that a child's other parents make needless, both within conditions and between them. */
  private idleAmong(
    heard: readonly Hearing[],
  ): { key: number; target: number; given: readonly number[]; pValue: number }[] {
    const level = Math.max(DROPPING_LEVEL, this.weighing.alpha);
    return heard.flatMap(({ verdict, sides }) => {
      const key = keyOf(verdict);
      if (this.isFixed(key) || verdict.gain >= TELLING_LEAD) return [];
      return sides.flatMap(({ question: { child, cause, parents }, support: { dependence } }) => {
        const isTested = this.graph.parents[child].has(cause) || this.verdicts.get(key)?.confounded;
        const pValue = dependence?.pValue ?? 0;
        return isTested && pValue > level ? [{ key, target: child, given: parents, pValue }] : [];
      });
    });
  }

  isFixed(key: number): boolean {
    return this.weighing.fixedLinks || this.required.has(key);
  }

  verdictOn(prior: Prior, forward: Support, backward: Support): Verdict {
    const { forbids } = this.weighing.knowledge;
    const [key, { source, target }] = [keyOf(prior), prior];
    const allowed = Number(forbids(target, source)) - Number(forbids(source, target));
    const forced = this.required.has(key) ? (this.required.get(key) === source ? 1 : -1) : allowed;
    const verdict = judge(prior, forward, backward, forced, {
      variables: this.found.length,
      hiddenOdds: this.hiddenOdds,
    });
    const isBarred = forbids(verdict.source, verdict.target);
    return { ...verdict, confounded: isBarred || (verdict.confounded && !this.isFixed(key)) };
  }

  private membersOf(child: number, without = -1): Members {
    return {
      child,
      parents: ascending(this.graph.parents[child]).filter((parent) => parent !== without),
      own: ascending([...this.weighing.experiment.namedIn[child], ...this.found[child]]),
    };
  }

  private familyOf(child: number, without = -1): FamilyQuestion {
    const partners = this.partners[child].filter((partner) => partner !== without);
    return { ...this.membersOf(child, without), partners: partners.map((partner) => this.membersOf(partner)) };
  }
}

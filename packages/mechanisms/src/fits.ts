import type { Dataset } from "@causeflow/core";
import { CompleteRows, cached } from "@causeflow/core";
import type { FitAnswer, FitQuestion } from "./spline/fit-family.js";

/** A fit's cost grows as the cube of its parents, so callers offer it no more than about this many. */
export const MAX_PARENTS = 10;

/** A fit's work is the square of its family's size. Small tables get more, of work times rows, since theirs is quick. */
const WORK_PER_VARIABLE = 800;
const SPARE_ROW_WORK = 1.5e8;

export type AskFits = (questions: readonly FitQuestion[]) => Promise<FitAnswer[]>;

function keyOf({ child, parents, keepParents, rowsOf }: FitQuestion): string {
  return `${child}${keepParents ? "=" : ":"}${parents}/${rowsOf}`;
}

/** All questions about one child on the same rows. */
const familyOf = ({ child, rowsOf }: FitQuestion): string => `${child}/${rowsOf}`;

const isWithin = (some: readonly number[], all: readonly number[]): boolean => some.every((one) => all.includes(one));

/** The fits of one search, each asked for once. */
export class Fits {
  private readonly completeRows: CompleteRows;
  private readonly hasGaps: boolean;
  private readonly work: number;
  private workLeft: number;
  private readonly answers = new Map<string, FitAnswer>();
  /** By child and rows: the parents that a fit was free to choose from, and its answer. */
  private readonly choices = new Map<string, { offered: readonly number[]; answer: FitAnswer }[]>();

  constructor(
    private readonly ask: AskFits,
    dataset: Dataset,
  ) {
    this.completeRows = new CompleteRows(dataset);
    this.hasGaps = dataset.variables.some((_, variable) => this.completeRows.hasGaps(variable));
    this.work = WORK_PER_VARIABLE * dataset.variables.length + SPARE_ROW_WORK / Math.max(dataset.rows, 1000);
    this.workLeft = this.work;
  }

  /** Whether a search should stop asking. Sparse graphs settle before this; the faint links of a dense one never would. */
  get exhausted(): boolean {
    return this.workLeft < 0;
  }

  /** Leaves the search no more than this share of the work that it started with. */
  limitTo(share: number): void {
    this.workLeft = Math.min(this.workLeft, share * this.work);
  }

  /** Questions about rival families, to be answered on the rows that all of them have. */
  onSharedRows(
    families: readonly (readonly [child: number, parents: readonly number[]])[],
    keepParents = false,
  ): FitQuestion[] {
    const members: number[] = [];
    for (const [child, parents] of this.hasGaps ? families : []) members.push(child, ...parents);
    const rowsOf = this.completeRows.limiting(members);
    return families.map(([child, parents]) => ({ child, parents, keepParents, rowsOf }));
  }

  load(questions: readonly FitQuestion[]): Promise<void> {
    return this.loadGroups([questions], -Infinity);
  }

  /** Loads whole groups of questions, from the first on, until less work than `leaving` is left. Direction tests are free. */
  async loadGroups(groups: readonly (readonly FitQuestion[])[], leaving = 0): Promise<void> {
    const missing = new Map<string, FitQuestion>();
    for (const questions of groups) {
      if (this.workLeft < leaving) break;
      for (const question of questions) {
        const key = keyOf(question);
        if (this.answers.has(key) || missing.has(key)) continue;
        const implied = this.implied(question);
        if (implied) this.answers.set(key, implied);
        else {
          missing.set(key, question);
          if (!question.keepParents) this.workLeft -= (question.parents.length + 1) ** 2;
        }
      }
    }
    if (missing.size === 0) return;
    const answers = await this.ask([...missing.values()]);
    for (const [index, [key, question]] of [...missing].entries()) {
      const answer = answers[index];
      this.answers.set(key, answer);
      if (question.keepParents) continue;
      cached(this.choices, familyOf(question), () => []).push({ offered: question.parents, answer });
    }
  }

  /** A fit that chose among more parents, and took none but these, has answered for these too. */
  private implied(question: FitQuestion): FitAnswer | undefined {
    const { parents, keepParents } = question;
    const { answer } =
      this.choices
        .get(familyOf(question))
        ?.find(({ offered, answer }) => isWithin(answer.parents, parents) && isWithin(parents, offered)) ?? {};
    if (!keepParents || !answer) return answer;
    const tookAll = answer.entryCost !== undefined && answer.parents.length === parents.length && parents.length > 0;
    return tookAll ? { ...answer, gain: answer.gain + (answer.entryCost ?? 0) } : undefined;
  }

  /** What the families gain from a change; `questions` has each one before and after it, in turn. NaN unless all are loaded. */
  gainOf(questions: readonly FitQuestion[]): number {
    return questions.reduce(
      (sum, question, at) => sum + (at % 2 ? 1 : -1) * (this.answers.get(keyOf(question))?.gain ?? Number.NaN),
      0,
    );
  }

  /** The answer to a question that was loaded. */
  get(question: FitQuestion): FitAnswer {
    const answer = this.answers.get(keyOf(question));
    if (!answer) throw new Error(`The fit ${keyOf(question)} was not loaded.`);
    return answer;
  }
}

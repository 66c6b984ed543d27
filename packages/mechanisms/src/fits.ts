import type { Dataset } from "@causeflow/core";
import { CompleteRows } from "@causeflow/core";
import type { FitAnswer, FitQuestion } from "./spline/fit-family.js";

/** A fit's cost grows as the cube of its parents, so callers offer it no more than about this many. */
export const MAX_PARENTS = 10;

/** A fit's work is the square of its family's size. Small tables get more, of work times rows, since theirs is quick. */
const WORK_PER_VARIABLE = 800;
const SPARE_ROW_WORK = 1.5e8;

export type AskFits = (questions: readonly FitQuestion[]) => Promise<FitAnswer[]>;

function keyOf({ child, parents, keepParents, rowsOf, ranked }: FitQuestion): string {
  return `${child}${keepParents ? "=" : ":"}${parents}/${rowsOf}${ranked ? "r" : ""}`;
}

/** The fits of one search, each asked for once. */
export class Fits {
  private readonly completeRows: CompleteRows;
  private readonly hasGaps: boolean;
  private workLeft: number;
  private readonly answers = new Map<string, FitAnswer>();

  constructor(
    private readonly ask: AskFits,
    dataset: Dataset,
  ) {
    this.completeRows = new CompleteRows(dataset);
    this.hasGaps = dataset.variables.some((_, variable) => this.completeRows.hasGaps(variable));
    this.workLeft = WORK_PER_VARIABLE * dataset.variables.length + SPARE_ROW_WORK / Math.max(dataset.rows, 1000);
  }

  /** Whether a search should stop asking. Real graphs settle before this; one with a hidden factor never would. */
  get exhausted(): boolean {
    return this.workLeft < 0;
  }

  /** Questions about rival families, to be answered on the rows that all of them have. */
  onSharedRows(
    families: readonly (readonly [child: number, parents: readonly number[]])[],
    keepParents = false,
  ): FitQuestion[] {
    const rowsOf = this.hasGaps ? this.completeRows.limiting(families.flat(2)) : [];
    return families.map(([child, parents]) => ({ child, parents, keepParents, rowsOf }));
  }

  async load(questions: readonly FitQuestion[]): Promise<void> {
    const missing = new Map<string, FitQuestion>();
    for (const question of questions) {
      const key = keyOf(question);
      if (!this.answers.has(key)) missing.set(key, question);
    }
    if (missing.size === 0) return;
    for (const { parents } of missing.values()) this.workLeft -= (parents.length + 1) ** 2;
    const answers = await this.ask([...missing.values()]);
    for (const [index, key] of [...missing.keys()].entries()) this.answers.set(key, answers[index]);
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

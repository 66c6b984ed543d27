import { type Control, EarlyStop } from "./control.js";
import { estimateRun, thisMachine } from "./estimate.js";
import { searchOptionsShape, settingsIn } from "./options.js";
import { toRequest } from "./request.js";
import { type Outcome, toGraph } from "./result/graph.js";
import { completePartial } from "./result/partial.js";
import { settle } from "./result/settle.js";
import type { Scheduler } from "./scheduler.js";
import { createSearch } from "./search/index.js";
import type { Findings, SearchEvent } from "./search/types.js";
import { type Study, workloadOf } from "./study.js";

/** Runs the search of the whole table on the scheduler, to its end or to an early stop. */
export async function runSearch(study: Study, scheduler: Scheduler, control: Control): Promise<Outcome> {
  const { settings } = study;
  const workload = workloadOf(study);
  const estimate = estimateRun(
    { rows: study.dataset.rows, variables: study.dataset.variables.length },
    settings,
    thisMachine(),
  );
  const outcomeOf = (findings: Findings): Outcome => ({ ...settle(findings, study), limits: search.limits });
  const emit = (event: SearchEvent): void => {
    if (control.halt.aborted) return;
    if (event.type === "stage") scheduler.enter(event.stage);
    else if (event.type !== "cpdag") control.emit(event);
    // Under `stopAfter` the CPDAG is the result, and is announced as such.
    else if (!settings.stopAfter && !study.links) {
      const asIfStopped = { ...settings, stopAfter: "cpdag" as const, resamples: undefined, minStability: undefined };
      control.emit({ type: "cpdag", graph: toGraph({ ...study, settings: asIfStopped }, outcomeOf(event.findings)) });
    }
  };
  /** The caller's functions bypass the scheduler, but must let timers fire and must not be called after a halt. */
  const paced =
    <Questions, Answers>(ask: (questions: Questions) => Answers) =>
    async (questions: Questions): Promise<Awaited<Answers>> => {
      await scheduler.pause();
      return await ask(questions);
    };
  const search = createSearch(
    {
      ...toRequest(study),
      ...settingsIn(searchOptionsShape, settings),
      settings: workload.settings,
      customTest: typeof settings.test === "function" ? paced(settings.test) : undefined,
      customScorer: settings.scorer && paced(settings.scorer),
    },
    { run: (tasks) => scheduler.run(tasks), emit },
  );

  try {
    await scheduler.open(workload, study, estimate);
    return outcomeOf(await scheduler.unlessHalted(search.finish()));
  } catch (error) {
    if (!(error instanceof EarlyStop)) throw error;
    const partial = outcomeOf(completePartial(search.soFar(), study, settings.stopAfter ?? "dag"));
    const stopped = error.toNotice("This is the graph so far: a link marked provisional is not a finding.");
    return { ...partial, stoppedIn: scheduler.stage, notices: [...partial.notices, stopped] };
  }
}

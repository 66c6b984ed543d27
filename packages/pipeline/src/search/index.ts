// skeleton -> CPDAG -> orient -> refine. Each stage asks its questions in batches, which become the scheduler's tasks.
import type { Notice } from "@causeflow/core";
import {
  applyRefinement,
  directEdges,
  type EdgeScorer,
  Fits,
  justifyArrows,
  redirect,
  refine,
  splineScorer,
} from "@causeflow/orientation/graph/index";
import {
  applyKnowledge,
  type Direction,
  directByTests,
  type Limits,
  measureUntested,
  Pdag,
  type Propagator,
  pairKey,
  type SeparatedPair,
  Skeleton,
  searchAdjacencies,
  type Tester,
} from "@causeflow/pc";
import { edgesOf, separationsOf } from "./findings.js";
import { confoundedGroup, isExplainedByLinks } from "./hidden-factor.js";
import { limitsOf } from "./limits.js";
import { cycleNotice, hiddenCauseNotice, REFINEMENT_LIMITED, rowNotices, sampledDirectionsNotice } from "./notices.js";
import { chosenScorer } from "./scorers.js";
import { createTester, findSuspects } from "./testers.js";
import type { Findings, Search, SearchContext, SearchRequest } from "./types.js";

class StagedSearch implements Search {
  readonly limits: { alpha: number; maxDepth: number };
  private readonly bounds: Limits;
  private readonly tester: Tester;
  private readonly fits: Fits;
  private readonly scorer?: EdgeScorer;
  private readonly skeleton: Skeleton;
  private readonly partedByRefinement = new Set<number>();
  private readonly notices: Notice[] = [];
  private readonly sampledRows = new Set<number>();
  private confounded: number[] = [];
  private graph?: Pdag;

  constructor(
    private readonly request: SearchRequest,
    private readonly context: SearchContext,
  ) {
    this.bounds = limitsOf(request);
    this.limits = { alpha: this.bounds.alpha, maxDepth: this.bounds.maxDepth };
    this.tester = createTester(request, context);
    this.fits = new Fits(
      (questions) => context.run(questions.map((question) => ({ kind: "fit" as const, ...question }))),
      request.dataset,
    );
    this.scorer = chosenScorer(request, context, {
      fallback: splineScorer(this.fits),
      onSampled: (rows) => this.sampledRows.add(rows),
    });
    this.skeleton = new Skeleton(request.dataset.variables.length);
  }

  async finish(): Promise<Findings> {
    const { request, context } = this;
    await this.findSkeleton();
    const propagator = await this.findCpdag();
    const cpdag = this.findings("cpdag");
    context.emit({ type: "cpdag", findings: cpdag });
    if (request.stopAfter) return cpdag;

    context.emit({ type: "stage", stage: "orient" });
    // Refinement needs only a starting order, which the quick default gives; a chosen test then has the last word.
    await directEdges(propagator, (!request.refine && this.scorer) || splineScorer(this.fits));
    if (request.refine) await this.refine(propagator.graph);
    if (this.sampledRows.size > 0) this.notices.push(sampledDirectionsNotice(Math.min(...this.sampledRows)));
    return this.findings("dag");
  }

  soFar(): Findings {
    const findings = this.findings("cpdag");
    const settled = this.graph && (this.request.stopAfter || !this.request.refine);
    for (const { attributes } of findings.edges)
      if (!settled && attributes.pValue !== null) attributes.provisional = true;
    return findings;
  }

  private async findSkeleton(): Promise<void> {
    const { request, context, skeleton, tester, bounds } = this;
    context.emit({ type: "stage", stage: "skeleton" });
    if (request.start) {
      for (const [x, y] of [...request.start.arrows, ...request.start.links]) skeleton.addUntested(x, y);
    } else {
      const onSeparated = (separation: SeparatedPair): void => this.announceRemoval(separation);
      await searchAdjacencies(skeleton, { tester, knowledge: request.knowledge, limits: bounds, onSeparated });
      this.confounded = confoundedGroup(request.dataset, skeleton);
    }
    await measureUntested(skeleton, tester);
    this.notices.push(...rowNotices(request.dataset, !request.stopAfter));
  }

  private findCpdag(): Promise<Propagator> {
    const { request, skeleton } = this;
    this.context.emit({ type: "stage", stage: "cpdag" });
    this.graph = new Pdag(skeleton, (direction) => this.announceArrow(direction));
    const dropped = applyKnowledge(this.graph, skeleton, request.knowledge);
    this.notices.push(...dropped.map((arrow) => cycleNotice(request.dataset, arrow)));
    return directByTests(this.graph, skeleton, this.tester, this.bounds);
  }

  private async refine(before: Pdag): Promise<void> {
    const { request, context, skeleton, tester, fits, scorer } = this;
    context.emit({ type: "stage", stage: "refine" });
    const refined = await (request.start ? redirect : refine)(before, skeleton, {
      tester,
      fits,
      suspects: (requests) => findSuspects(requests, context),
      linearGraph: async (start) => (await context.run([{ kind: "linear-graph" as const, ...start }]))[0],
      knowledge: request.knowledge,
      alpha: this.bounds.alpha,
    });
    applyRefinement(skeleton, refined);
    if (isExplainedByLinks(this.confounded, refined.survived)) this.confounded = [];
    if (fits.exhausted) this.notices.push(REFINEMENT_LIMITED);
    for (const separation of refined.dropped) {
      this.partedByRefinement.add(pairKey(separation.x, separation.y));
      this.announceRemoval(separation);
    }
    this.graph = new Pdag(skeleton, (direction) => {
      if (before.confidenceOf(direction.source, direction.target) > 0) return;
      if (direction.basis === "collider" || direction.basis === "propagation") direction.basis = "refinement";
      this.announceArrow(direction);
    });
    applyKnowledge(this.graph, skeleton, request.knowledge);
    const propagator = await justifyArrows(this.graph, skeleton, { arrows: refined.arrows, before }, fits, !scorer);
    if (scorer) await directEdges(propagator, scorer);
  }

  private findings(kind: Findings["kind"]): Findings {
    const { dataset } = this.request;
    return {
      kind,
      edges: edgesOf(dataset, this.skeleton, this.graph, new Set(this.confounded)),
      separations: separationsOf(dataset, this.skeleton, this.partedByRefinement),
      notices: [...this.notices, ...(this.confounded.length > 0 ? [hiddenCauseNotice(dataset, this.confounded)] : [])],
    };
  }

  private nameOf(variable: number): string {
    return this.request.dataset.variables[variable].name;
  }

  private announceRemoval({ x, y, given, pValue }: SeparatedPair): void {
    const names = given.map((variable) => this.nameOf(variable));
    this.context.emit({ type: "edge-removed", pair: [this.nameOf(x), this.nameOf(y)], given: names, pValue });
  }

  private announceArrow({ source, target, basis, confidence }: Direction): void {
    this.context.emit({
      type: "edge-directed",
      source: this.nameOf(source),
      target: this.nameOf(target),
      basis,
      confidence,
    });
  }
}

export function createSearch(request: SearchRequest, context: SearchContext): Search {
  return new StagedSearch(request, context);
}

// What a hidden cause must beat: curved arrows, and noise of any shape. A bend, or a cause that comes in clusters, looks like
// one too. The graph is grown one arrow at a time, as in CAM (Bühlmann, Peters and Ernest, 2014).
import { crossProduct, Panel, shapeGain, withPanels } from "@causeflow/numerics";
import { COST_PER_COLUMN, energyOf, Fit } from "@causeflow/regression";

/** Of the causes that best foretell what is left of a column, this many are fitted in full. */
const TRIED = 2;
const MOST_PARENTS = 6;

export interface Columns {
  effects: readonly Float64Array[];
  /** Each effect's basis as a cause, and then those of further variables that are only causes. */
  causes: readonly Float32Array[][];
  /** Causes of every effect, at no price. */
  given?: Float64Array[];
}

export interface Family {
  parents: number[];
  residuals: Float32Array;
  /** In nats: the log-likelihood, less the price of the arrows. */
  score: number;
}

/** In nats: for being picked from among the causes, and for its curve. */
export function priceOfArrow(causes: number, columns: number): number {
  return Math.log(causes) + COST_PER_COLUMN * columns;
}

export function familyOf({ effects, causes, given = [] }: Columns, child: number, parents: number[]): Family {
  return withPanels(() => {
    const fit = Fit.of(effects[child]).with(
      [given, ...parents.map((parent) => causes[parent])].map((columns) => ({ columns })),
    );
    const residuals = fit.weightedResiduals().slice();
    const normal = (residuals.length * Math.log(residuals.length) - fit.deviance) / 2;
    const cost = parents.reduce((sum, at) => sum + priceOfArrow(causes.length, causes[at].length), 0);
    return { parents, residuals, score: normal + shapeGain(Panel.of([residuals])) - cost };
  });
}

export function scoreOf(families: readonly Family[]): number {
  return families.reduce((sum, { score }) => sum + score, 0);
}

/** The best graph found, or the first whose score is `enough`. */
export function growArrows(columns: Columns, enough = Infinity): Family[] {
  const { effects, causes } = columns;
  const families = effects.map((_, child) => familyOf(columns, child, []));
  const ancestors = causes.map((_, at) => new Set([at]));
  return withPanels(() => {
    const panels = causes.map((basis) => Panel.of(basis));
    const bestNext = (child: number): Family => {
      const { parents, residuals } = families[child];
      const left = Panel.of([residuals]);
      return [...causes.keys()]
        .filter((at) => parents.length < MOST_PARENTS && !parents.includes(at) && !ancestors[at].has(child))
        .map((at) => ({ at, promise: energyOf(crossProduct(panels[at], left)) }))
        .sort((a, b) => b.promise - a.promise)
        .slice(0, TRIED)
        .map(({ at }) => familyOf(columns, child, [...parents, at]))
        .reduce((best, family) => (family.score > best.score ? family : best), families[child]);
    };
    const offers = effects.map((_, child) => withPanels(() => bestNext(child)));
    while (scoreOf(families) < enough) {
      const gains = offers.map(({ score }, child) => score - families[child].score);
      const child = gains.indexOf(Math.max(...gains));
      if (!(gains[child] > 0)) break;
      const parent = offers[child].parents[offers[child].parents.length - 1];
      // Arrows taken since the offer was made may have put the parent below the child.
      if (!ancestors[parent].has(child)) {
        families[child] = offers[child];
        for (const own of ancestors.filter((own) => own.has(child)))
          for (const above of ancestors[parent]) own.add(above);
      }
      offers[child] = withPanels(() => bestNext(child));
    }
    return families;
  });
}

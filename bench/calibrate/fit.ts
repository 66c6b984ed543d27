type Constants = Record<string, number>;

/** The positive constants with the least loss, by a pattern search on their logarithms, to two significant figures. */
export function minimize<Fitted extends Constants>(start: Fitted, loss: (constants: Fitted) => number): Fitted {
  let [best, least] = [start, loss(start)];
  for (let step = 2; step > 1.005; ) {
    const before = least;
    for (const name of Object.keys(start)) {
      for (const factor of [step, 1 / step]) {
        const rival = { ...best, [name]: best[name] * factor };
        const own = loss(rival);
        if (own < least) [best, least] = [rival, own];
      }
    }
    if (before - least < 1e-3) step = Math.sqrt(step);
  }
  return Object.fromEntries(
    Object.entries(best).map(([name, value]) => [name, Number(value.toPrecision(2))]),
  ) as Fitted;
}

export interface Trial<Fitted> {
  /** The log odds that these constants give to what proved true. */
  logOdds(constants: Fitted): number;
  weight?: number;
}

/** In logarithms. Where the cases cannot pin a constant down, it stays within about this of its start. */
const PRIOR_SPREAD = 0.5;

/** The constants under which the cases are likeliest, with a weak pull towards `start`. */
export function likeliest<Fitted extends Constants>(start: Fitted, cases: readonly Trial<Fitted>[]): Fitted {
  return minimize(start, (constants) => {
    const strays = Object.keys(start).map((name) => Math.log(constants[name] / start[name]) / PRIOR_SPREAD);
    return cases.reduce(
      (sum, { logOdds, weight = 1 }) => sum + weight * Math.log1p(Math.exp(-logOdds(constants))),
      Math.hypot(...strays) ** 2 / 2,
    );
  });
}

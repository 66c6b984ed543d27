// The direction tests' constants, fitted to simulations. `npm run calibrate` writes this file: change bench/calibrate/, not it.
export const CALIBRATION = {
  entropy: { mean: 1.9, meanPerRootRow: 0.4, deviation: 2.3, deviationPerRootRow: 0.044 },
  robust: { slope: 2, misfit: 0.00062, sampling: 0.76, overfit: 13, ties: 0.17 },
  paperHsic: { slope: 1.9, misfit: 0.69, sampling: 1, overfit: 5800, ties: 1.7 },
  paperLikelihood: { slope: 5.3, misfit: 0.92, sampling: 0.99, overfit: 3900, ties: 0.96 },
  mixtures: { perRow: 0.3, perRootRow: 1.4, paper: 0.73 },
  spline: { floor: 1.9, perRootRow: 0.27, perNatExplained: 0.0055, perMisfit: 1.8 },
};

declare module "jstat" {
  const jStat: {
    gammaln(x: number): number;
    lowRegGamma(shape: number, x: number): number;
    normal: { inv(p: number, mean: number, deviation: number): number };
  };
  export default jStat;
}

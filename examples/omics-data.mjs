// Writes a simulated RNA-seq study to the current folder: counts.tsv, samples.csv, and its true graph, pathway.csv.
// docs/omics.md analyses it. Run: node examples/omics-data.mjs
import { writeFileSync } from "node:fs";
import { simulate } from "causeflow";

const SAMPLES = 400;
const BACKGROUND_GENES = 300;

// A graph without edges is a supply of independent, seeded noise.
const draws = simulate({
  model: "dag-lingam",
  noise: "laplace",
  variables: BACKGROUND_GENES + 20,
  edges: 0,
  rows: SAMPLES,
});
const supply = Object.values(draws.columns);
const noise = () => Array.from(supply.pop());
const gene = (mean) => noise().map((own, sample) => mean(sample) + 0.5 * own);

const treated = noise().map((draw) => draw > 0);
const secondBatch = noise().map((draw) => draw > 0);

// Log expression. The names are invented.
const RECEPTOR = gene((s) => (treated[s] ? 1 : -1));
const KINASE = gene((s) => 1.5 * Math.tanh(RECEPTOR[s]));
const FACTOR = gene((s) => KINASE[s]);
const REPRESSOR = gene(() => 0);
const TARGET1 = gene((s) => 1.5 * Math.tanh(FACTOR[s]) - REPRESSOR[s]);
const TARGET2 = gene((s) => -0.8 * FACTOR[s] + (secondBatch[s] ? 0.5 : -0.5));
const pathway = [
  "treatment,RECEPTOR",
  "RECEPTOR,KINASE",
  "KINASE,FACTOR",
  "FACTOR,TARGET1",
  "REPRESSOR,TARGET1",
  "FACTOR,TARGET2",
  "batch,TARGET2",
];

const background = Array.from({ length: BACKGROUND_GENES }, (_, at) => [
  `GENE${at + 1}`,
  noise().map((own) => 3 + 0.15 * own),
]);
const genes = [...Object.entries({ RECEPTOR, KINASE, FACTOR, REPRESSOR, TARGET1, TARGET2 }), ...background];

const depths = noise().map((draw) => 400 * Math.exp(0.3 * draw));
const samples = depths.map((_, sample) => `S${sample + 1}`);
const counts = genes.map(([name, levels]) =>
  [name, ...levels.map((level, s) => Math.round(depths[s] * Math.exp(level)))].join("\t"),
);
const sheet = samples.map((name, s) => `${name},${treated[s] ? "drug" : "control"},${secondBatch[s] ? "B" : "A"}`);

const write = (path, lines) => writeFileSync(path, `${lines.join("\n")}\n`);
write("counts.tsv", [["gene", ...samples].join("\t"), ...counts]);
write("samples.csv", ["sample,treatment,batch", ...sheet.reverse()]);
write("pathway.csv", ["source,target", ...pathway]);
console.log("Wrote counts.tsv, samples.csv and pathway.csv");

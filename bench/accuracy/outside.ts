// The default search on public sets: its stated probabilities against the truth, and causal-learn's PC, BOSS and FCI.

import { readGraph, readTable } from "@causeflow/causeflow";
import { printReliability, type Stated } from "../calibrate/reliability.js";
import { type PeerMethod, runPeer } from "../peers.js";
import { printTable } from "../table.js";
import { ours, scoreOf } from "./decided.js";
import { type Arrow, countArrows, numbered, type PublicSet, readPublicSet } from "./public-sets.js";
import type { Section } from "./section.js";

const PEERS: Record<string, PeerMethod> = { PC: "fisherz", BOSS: "boss", FCI: "fci" };
const PEER_SECONDS = 45;

async function sachs(data: string): Promise<PublicSet> {
  const { columns } = await readTable(`${data}/real/sachs-observational.tsv`);
  const truth = await readGraph(`${data}/real/sachs-truth.csv`);
  return {
    columns: Object.fromEntries(columns.map(({ name, values }) => [name, values])),
    truth: truth.mapEdges((_key, _attributes, source, target): Arrow => [source, target]),
  };
}

function familiesIn(data: string): Record<string, () => Promise<PublicSet[]>> {
  const sets = (names: string[]) => () => Promise.all(names.map((name) => readPublicSet(data, name)));
  return {
    "Light tunnel": sets(["chamber"]),
    Sachs: async () => [await sachs(data)],
    ecoli70: sets(["ecoli70"]),
    SynTReN: sets(numbered("syntren")),
    DREAM4: sets(numbered("dream4")),
    BEELINE: sets(["beeline-hsc", "beeline-ll", "beeline-bfc"]),
    SERGIO: sets(["sergio"]),
    "magic-niab": sets(["magic-niab"]),
    alarm: sets(["alarm"]),
    "Assembly line": sets(["assembly-1", "assembly-2", "assembly-5"]),
    NetSim: sets(numbered("netsim", 4)),
    "fMRI with loops": sets(["loops-1", "loops-5", "loops-7"]),
    "DREAM4 time courses": sets(numbered("courses", 3)),
    "B. subtilis": sets(["subtilis"]),
    Services: sets(["petshop", "servers-storm", "servers-queue", "servers-antivirus", "servers-web"]),
  };
}

const outside: Section = async ({ data }) => {
  if (!data) return console.log("The public sets are left out: give --data DIR.\n");
  const [decided, f1]: (string | number)[][][] = [[], []];
  const stated: Stated[] = [];
  for (const [name, load] of Object.entries(familiesIn(data))) {
    const sets = await load();
    const scores = [
      await scoreOf(sets, async (set) => {
        const answer = await ours(set, set.options);
        for (const [at, arrow] of answer.edges.entries())
          stated.push({ probability: answer.probabilities[at], isTrue: countArrows([arrow], set.truth)[0] > 0 });
        return answer;
      }),
    ];
    for (const method of Object.values(PEERS))
      scores.push(await scoreOf(sets, ({ columns }) => runPeer(method, columns, PEER_SECONDS)));
    decided.push([name, `${sets.flatMap(({ truth }) => truth).length}`, ...scores.map(([own]) => own)]);
    f1.push([name, ...scores.map(([, own]) => own)]);
  }
  printReliability("All public sets", stated);
  printTable("Decided arrows that are true", ["Data", "True arrows", "causeflow", ...Object.keys(PEERS)], decided);
  printTable("F1 of all arrows, guesses included", ["Data", "causeflow", ...Object.keys(PEERS)], f1);
};

export default outside;

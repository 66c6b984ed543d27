// One thread of ours against one of causal-learn's PC and of bnlearn's searches, on the same tables.
import { execFileSync } from "node:child_process";
import { discover } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { simulate } from "@causeflow/simulation";
import { drawCategories } from "../calibrate/worlds/equations.js";
import { wire } from "../calibrate/worlds/wiring.js";
import { type PeerMethod, runPeer } from "../peers.js";
import { printTable } from "../table.js";
import { leastTime, saveTable, TABLE_FILE, timeCli } from "./timing.js";

/** Times its searches on the table that was saved last. */
function bnlearnRows(shape: string, ours: number, methods: string[]): (string | number)[][] {
  const rscript = process.env.PEER_R;
  if (!rscript) return [];
  const env = { ...process.env, OPENBLAS_NUM_THREADS: "1" };
  return methods.map((method) => {
    const peer = Number(execFileSync(rscript, ["bench/bnlearn.R", method, TABLE_FILE], { env }));
    return [shape, ours, method, peer, peer / ours];
  });
}

/** A Bayesian network of labels. */
function categories(): Record<string, string[]> {
  const random = createRandom(0);
  const columns = drawCategories(random, wire(random, 37, "random", 1.3), 10_000);
  return Object.fromEntries(columns.map((codes, at) => [`x${at + 1}`, Array.from(codes, (code) => `level${code}`)]));
}

export default async function benchPeers(): Promise<void> {
  const small = simulate({ variables: 10, edges: 12, rows: 1000 });
  const medium = simulate({ variables: 100, edges: 150, rows: 2000 });
  const warm = (await leastTime(5, () => discover(small.columns, { workers: 1 }))) / 1000;
  const { seconds } = await timeCli(medium, 1, 3);
  const row = (shape: string, ours: number, method: PeerMethod, { columns }: typeof small): (string | number)[] => {
    const peer = runPeer(method, columns);
    return [
      shape,
      ours,
      ...(peer ? [`${peer.version}, ${method}`, peer.seconds, (peer.seconds / ours).toPrecision(3)] : []),
    ];
  };
  printTable(
    "Beside causal-learn's PC (set PEER_PYTHON)",
    ["Variables x rows", "Ours (s)", "Peer", "Peer (s)", "Times faster"],
    [
      row("10 x 1,000, warm library", warm, "kci", small),
      row("10 x 1,000, warm library", warm, "rcit", small),
      row("100 x 2,000, whole command", seconds, "fisherz", medium),
    ],
  );
  const rows = bnlearnRows("100 x 2,000, whole command", seconds, ["hc", "mmhc"]);
  const labels = categories();
  const counting = (await leastTime(5, () => discover(labels, { workers: 1 }))) / 1000;
  saveTable(labels);
  rows.push(...bnlearnRows("37 x 10,000 categories, warm library", counting, ["hc", "mmhc", "pc.stable"]));
  printTable(
    "Beside bnlearn (set PEER_R)",
    ["Variables x rows", "Ours (s)", "Search", "Peer (s)", "Times faster"],
    rows,
  );
}

// One thread of ours against one of causal-learn's PC and of bnlearn's searches, on the same tables.
import { execFileSync } from "node:child_process";
import { discover } from "@causeflow/causeflow";
import { simulate } from "@causeflow/simulation";
import { type PeerMethod, runPeer } from "../peers.js";
import { printTable } from "../table.js";
import { leastTime, TABLE_FILE, timeCli } from "./timing.js";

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
  const rscript = process.env.PEER_R;
  const searches = (rscript ? ["hc", "mmhc"] : []).map((method) => {
    const peer = Number(
      execFileSync(`${rscript}`, ["bench/bnlearn.R", method, TABLE_FILE], {
        env: { ...process.env, OPENBLAS_NUM_THREADS: "1" },
      }),
    );
    return [method, seconds, peer, peer / seconds];
  });
  printTable("100 x 2,000, beside bnlearn (set PEER_R)", ["Search", "Ours (s)", "Peer (s)", "Times faster"], searches);
}

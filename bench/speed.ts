// npm run bench:speed -- [section...]
import { runSections } from "./sections.js";

await runSections(
  {
    peers: () => import("./speed/peers.js"),
    scale: () => import("./speed/scale.js"),
    kernels: () => import("./speed/kernels.js"),
    pair: () => import("./speed/pair.js"),
  },
  process.argv.slice(2),
  undefined,
);

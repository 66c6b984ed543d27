import { defineConfig } from "vitest/config";

/** These replace modules, and so need their own copies of all the others. */
const MOCKING = ["cli/test/{input,effects}", "mechanisms/test/tensorflow", "runtime-node/test/checkpoint"].map(
  (name) => `packages/${name}.test.ts`,
);
const COMMON = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // Loading the packages afresh for each file would take longer than most files' tests do.
  isolate: false,
  // Each package's tests are a run of their own, and most load the same sources.
  experimental: { fsModuleCache: true },
  // As in the command: short runs spend more on inlining than it saves them.
  execArgv: ["--max-inlined-bytecode-size-cumulative=0"],
};
const project = (test) => ({ test: { ...COMMON, ...test } });

export default defineConfig({
  test: {
    projects: [
      project({ name: "packages", include: ["packages/*/test/**/*.test.ts"], exclude: MOCKING }),
      project({ name: "mocking", include: MOCKING, isolate: true }),
      project({ name: "product", include: ["test/*.test.ts"] }),
    ],
  },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/tensorflow/*.test.ts"], testTimeout: 300_000, env: { TF_CPP_MIN_LOG_LEVEL: "2" } },
});

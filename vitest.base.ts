import { defineConfig } from "vitest/config";

// The time limit only stops a hang: no test measures speed, so a busy machine must not fail one.
export default defineConfig({
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});

import { defineConfig } from "vitest/config";

// The time limits only stop a hang: no test measures speed, so a busy machine must not fail one.
export default defineConfig({
  test: {
    include: ["browser-test/*.test.ts"],
    // Each file has a browser and a server of its own, and a test mostly waits on one thread.
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});

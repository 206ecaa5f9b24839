import { defineConfig } from "vitest/config";

// Each cluster has addresses of its own, and spends most of its time waiting for heartbeats.
export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    maxWorkers: 3,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});

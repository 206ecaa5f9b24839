import { defineConfig } from "vitest/config";

// One file at a time: several of them start whole clusters.
export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileJava, runJava } from "../../interop/support/java.mjs";

export const topoBin = fileURLToPath(new URL("../../packages/cli/bin/topo.cjs", import.meta.url));

// Timing.java times Hadoop by the same rule.
const WARM_UP_MS = 1500;
const MEASURE_MS = 700;
const MIN_ROUNDS = 3;

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Median nanoseconds for one operation, warm. `round` does many and returns how many. */
export function timeOperations(round, { warmUpMs = WARM_UP_MS, measureMs = MEASURE_MS } = {}) {
  for (const end = performance.now() + warmUpMs; performance.now() < end; ) round();
  const times = [];
  const end = performance.now() + measureMs;
  while (times.length < MIN_ROUNDS || performance.now() < end) {
    const start = performance.now();
    const operations = round();
    times.push(((performance.now() - start) * 1e6) / operations);
  }
  return median(times);
}

/**
 * Median nanoseconds for a whole process, which must end with one of `statuses`.
 * @param {string} command
 * @param {string[]} args
 * @param {{ runs?: number, statuses?: number[] } & import("node:child_process").SpawnSyncOptions} settings
 */
export function timeCommand(command, args, { runs = 9, statuses = [0], ...options } = {}) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    const result = spawnSync(command, args, { stdio: ["ignore", "ignore", "pipe"], ...options });
    if (statuses.includes(result.status ?? -1)) return (performance.now() - start) * 1e6;
    throw new Error(`${command} ${args.join(" ")} failed: ${result.error ?? result.stderr}`);
  });
  return median(times);
}

/** Runs `bench/java/<name>.java` on Hadoop's jars and returns what its `Timing.report` calls gave. */
export function timeHadoop(name, args, helpers = []) {
  const source = (file) => fileURLToPath(new URL(`../java/${file}.java`, import.meta.url));
  const classpath = compileJava("hadoop", ["Timing", name, ...helpers].map(source));
  const lines = runJava(classpath, name, args).trim().split("\n");
  return Object.fromEntries(
    lines.map((line) => line.split("\t")).map(([label, time]) => [label, Number(time)]),
  );
}

/** A folder that goes when the suite ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "topo-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

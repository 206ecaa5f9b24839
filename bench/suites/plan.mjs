// `topo plan` on Kafka clusters that grow, shrink and rebalance, against OR-Tools' exact optimum.
// Set TOPO_BENCH_SEED for other clusters of the same shapes.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileJava, runJava } from "../../interop/support/java.mjs";
import { generateChange, writeChange } from "../support/kafka-changes.mjs";
import { greedyPlan } from "../support/kafka-greedy.mjs";
import { flowProblem, scoreDisks, scorePlan } from "../support/kafka-score.mjs";
import { median, scratchFolder, timeCommand, topoBin } from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const SEED = Number(process.env.TOPO_BENCH_SEED ?? 1);
const ALL_THREE = ["--balance", "replicas,leaders,bytes"];
const USUAL = { partitions: 20_000, before: [20, 20, 20], after: [24, 24, 24] };
const SHAPES = {
  "grow 6 to 9": { partitions: 1000, before: [2, 2, 2], after: [3, 3, 3] },
  "drain a broker": { partitions: 5000, before: [3, 3, 3, 3], after: [3, 3, 3, 2] },
  "drain a rack": { partitions: 10_000, before: [6, 6, 6, 6], after: [6, 6, 6, 0] },
  "racks of 4, 4, 1, placed blind": { partitions: 3000, before: [4, 4, 1], layout: "blind" },
  "grow to 8, 4, 2, 2": { partitions: 5000, before: [4, 4, 2, 2], after: [8, 4, 2, 2] },
  "replication 2 to 3": { partitions: 5000, before: [4, 4, 4], factorBefore: 2 },
  "skewed leaders": { partitions: 5000, before: [4, 4, 4], layout: "skewed" },
  "add a rack": { partitions: 20_000, before: [12, 12, 12, 12, 12, 0], after: Array(6).fill(12) },
  "grow 60 to 72": USUAL,
  "grow and drain": { partitions: 8000, before: [6, 6, 6, 6, 6], after: [9, 8, 6, 3, 0] },
  "replace a rack, 2 to 3": {
    partitions: 4000,
    before: [5, 3, 3, 0],
    after: [5, 4, 0, 7],
    factorBefore: 2,
  },
};

const folder = scratchFolder();
const solver = compileJava("ortools", [
  fileURLToPath(new URL("../java/FewestMoves.java", import.meta.url)),
]);
const percent = (part) => `${(100 * part).toFixed(2)}%`;

function solveExactly(change) {
  const output = runJava(solver, "FewestMoves", [], { input: flowProblem(change) });
  const [moves, time] = output.trim().split(" ").map(Number);
  return { moves, time };
}

/** One run of the command, under GNU time for its peak memory, and the score of what it printed. */
function plan(change, args) {
  const peak = join(folder, "peak");
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    "time",
    ["-f", "%M", "-o", peak, process.execPath, topoBin, "plan", ...args],
    { encoding: "utf8", maxBuffer: Infinity },
  );
  const time = (performance.now() - start) * 1e6;
  // One partition can be too hot for even traffic. The table then shows how far off the plan ends.
  const isUneven = status === 1 && args.includes("--rates");
  if (status !== 0 && !isUneven) throw new Error(`topo plan ${args.join(" ")} failed: ${stderr}`);
  const reassignment = stdout ? JSON.parse(stdout) : { partitions: [] };
  const score = { ...scorePlan(change, reassignment), reassignment };
  if (score.unsound > 0) throw new Error(`topo plan ${args.join(" ")} breaks the rack rule.`);
  return { ...score, time, megabytes: Math.round(Number(readFileSync(peak, "utf8")) / 1024) };
}

const results = Object.entries(SHAPES).map(([name, shape], at) => {
  // Each shape has a seed of its own, so that no result rests on one lucky cluster.
  const change = generateChange(shape, SEED * 100 + at);
  const { args, sizes } = writeChange(change, join(folder, `${at}`));
  return {
    name,
    change,
    args,
    sizes,
    addsBrokers: change.staying.some(({ isOld }) => !isOld),
    exact: solveExactly(change),
    counts: plan(change, [...args, "--balance", "replicas,leaders"]),
    sized: plan(change, [...args, ...sizes, "--balance", "replicas,leaders"]),
    bytes: plan(change, [...args, ...sizes, "--balance", "bytes"]),
    all: plan(change, [...args, ...sizes, ...ALL_THREE]),
  };
});

printTable(
  "Kafka plans that balance replicas and leaders",
  [
    "Change",
    "Moves",
    "Optimum, by OR-Tools (target)",
    "Brokers off quota (target 0)",
    "Leader spread (target 1)",
    "Over topic quota, of moves (target 10% with new brokers)",
  ],
  results.map(({ name, exact, counts, addsBrokers }) => [
    name,
    ...[counts.moves, exact.moves, counts.offQuota, counts.leaderSpread].map(count),
    addsBrokers ? percent(counts.overTopicQuota / counts.moves) : "no new brokers",
  ]),
);

printTable(
  "The same plans, made with the partitions' sizes",
  [
    "Change",
    "Moves over the optimum (target 0)",
    "Worst topic's leader spread (target 2)",
    "Largest pile of successors, over even",
    "Bytes led, most over least",
    "Bytes copied, over an even fill",
  ],
  results.map(({ name, exact, sized }) => [
    name,
    ...[sized.moves - exact.moves, sized.topicLeaderSpread].map(count),
    ...[sized.successorPile, sized.bytesLedRatio, sized.bytesOverBound].map(
      (times) => `${times.toFixed(2)}×`,
    ),
  ]),
);

printTable(
  "Kafka plans that balance bytes",
  [
    "Change",
    "Bytes over the bound (target 1.02×)",
    "Worst broker (target 1%)",
    "All three: worst broker (1%)",
    "Brokers off quota (0)",
    "Leader spread (1)",
    "Moves over the optimum for counts",
  ],
  results.map(({ name, exact, bytes, all }) => [
    name,
    `${bytes.bytesOverBound.toFixed(3)}×`,
    percent(bytes.byteImbalance),
    percent(all.byteImbalance),
    ...[all.offQuota, all.leaderSpread, all.moves - exact.moves].map(count),
  ]),
);

const usual = results.find(({ name }) => name === "grow 60 to 72");
if (!usual) throw new Error("The usual cluster is missing from the shapes.");
const usualTime = timeCommand(process.execPath, [topoBin, "plan", ...usual.args], { runs: 5 });
const solveTime = median(
  [usual.exact, solveExactly(usual.change), solveExactly(usual.change)].map(({ time }) => time),
);
const large = generateChange({ ...USUAL, partitions: 200_000 }, SEED);
const largeFiles = writeChange(large, join(folder, "large"));
const { args, sizes } = largeFiles;
const largeCounts = plan(large, args);
const largeAll = plan(large, [...args, ...sizes, ...ALL_THREE]);
const balanceOf = ({ offQuota, leaderSpread }) =>
  `${offQuota} off quota, leader spread ${leaderSpread}`;

printTable(
  "The whole of `topo plan`, growing from 60 brokers to 72",
  ["Partitions", "Balance", "Time", "Memory", "Against", "Target", "Result"],
  [
    [
      "20,000",
      "replicas, leaders",
      usualTime,
      usual.counts,
      `${ratio(usualTime / solveTime)} OR-Tools' solve of ${duration(solveTime)}`,
      "0.5×",
    ],
    [
      "200,000",
      "replicas, leaders",
      largeCounts.time,
      largeCounts,
      `${ratio(largeCounts.time / usualTime)} the first row`,
      "15×, 512 MB",
    ],
    ["20,000", "all three", usual.all.time, usual.all, "", ""],
    [
      "200,000",
      "all three",
      largeAll.time,
      largeAll,
      `${ratio(largeAll.time / usual.all.time)} the third row`,
      "15×, 512 MB",
    ],
  ].map(([partitions, balance, time, run, against, target]) => [
    partitions,
    balance,
    duration(time),
    `${count(run.megabytes)} MB`,
    against,
    target,
    `${count(run.moves)} moves, ${balanceOf(run)}`,
  ]),
);

const loaded = [
  {
    change: usual.change,
    files: writeChange(usual.change, join(folder, "usual")),
    time: usualTime,
  },
  { change: large, files: largeFiles, time: largeCounts.time },
].map(({ change, files: { args, sizes, disks, rates }, time }) => {
  const balanced = (measures, ...more) =>
    plan(change, [...args, ...more, "--throttle", "none", "--balance", measures]);
  const every = balanced("replicas,leaders,bytes,disks,traffic", ...disks, ...rates);
  return {
    name: count(change.partitions.length),
    time,
    traffic: balanced("replicas,bytes,traffic", ...sizes, ...rates, "--tolerance", "2"),
    greedy: scorePlan(change, greedyPlan(change, 0.02)),
    disks: scoreDisks(change, balanced("disks", ...disks).reassignment),
    every: { ...every, ...scoreDisks(change, every.reassignment) },
  };
});
const worstOf = (score) =>
  percent(Math.max(score.countImbalance, score.byteImbalance, score.trafficImbalance));

printTable(
  "Replicas, bytes and traffic within 2%, growing from 60 brokers to 72, against a greedy search",
  [
    "Partitions",
    "Worst broker (target 2%)",
    "Traffic led",
    "Greedy's worst broker",
    "Bytes copied, over greedy's (target 1×)",
    "Moves, over greedy's",
  ],
  loaded.map(({ name, traffic, greedy }) => [
    name,
    worstOf(traffic),
    percent(traffic.ledImbalance),
    worstOf(greedy),
    ...["bytes", "moves"].map((field) => `${(traffic[field] / greedy[field]).toFixed(3)}×`),
  ]),
);

printTable(
  "The same clusters with four disks in each broker",
  [
    "Partitions",
    "Disks alone: worst disk (target 1%)",
    "Bytes over the bound (target 1.02×)",
    "All five measures: worst broker, worst disk",
    "Time and memory",
    "Over the plan for counts (target 3×)",
  ],
  loaded.map(({ name, time, disks, every }) => [
    name,
    percent(disks.diskImbalance),
    `${disks.movedOverBound.toFixed(3)}×`,
    `${worstOf(every)}, ${percent(every.diskImbalance)}`,
    `${duration(every.time)}, ${count(every.megabytes)} MB`,
    ratio(every.time / time),
  ]),
);

const WIDE = { partitions: 50_000, before: Array(10).fill(80), after: Array(10).fill(100) };
const wide = generateChange(WIDE, SEED);
const wideFiles = writeChange(wide, join(folder, "wide"));
const wideCounts = plan(wide, wideFiles.args);
const wideAll = plan(wide, [...wideFiles.args, ...wideFiles.sizes, ...ALL_THREE]);

printTable(
  "50,000 partitions, growing from 800 brokers to 1,000",
  ["Replicas and leaders", "All three", "Ratio (target 3×)", "Worst broker's bytes"],
  [
    [
      duration(wideCounts.time),
      duration(wideAll.time),
      ratio(wideAll.time / wideCounts.time),
      percent(wideAll.byteImbalance),
    ],
  ],
);

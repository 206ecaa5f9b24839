import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readPlanFolder } from "../src/index";

// Users keep such folders for a rollback, so these files must never be edited.
const STORED = new URL("fixtures/plan-folder-1/", import.meta.url);
const files = Object.fromEntries(
  readdirSync(STORED).map((name) => [name, readFileSync(new URL(name, STORED), "utf8")]),
);
const read = (edits) =>
  readPlanFolder(async (name) => ({ ...files, ...edits })[name], { folder: "out" });
const edited = (name, old, text) => ({ [name]: files[name].replace(old, text) });

test("a folder of version 1 is read whole", async () => {
  expect(await read()).toEqual({
    version: 1,
    clusterId: "MkU3OEVBNTcwNTJENDM2Qk",
    feasible: true,
    drained: [3],
    throttle: 50_000_000,
    brokers: [
      { id: 1, location: "/a" },
      { id: 2, location: "/b" },
      { id: 4, location: "/c" },
    ],
    partitions: [
      { name: "a.b-1-0", replicas: [3, 1, 2] },
      { name: "a.b-1-1", replicas: [1, 3, 2] },
      { name: "u-0", replicas: [1, 2, 4], lagging: [2] },
    ],
    stages: [
      [{ topic: "a.b-1", partition: 0, replicas: [4, 1, 2] }],
      [{ topic: "a.b-1", partition: 1, replicas: [1, 4, 2] }],
    ],
  });
});

test("as an editor on Windows saves it, it is the same plan", async () => {
  const saved = Object.entries(files).map(([name, text]) => [
    name,
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  ]);
  expect(await read(Object.fromEntries(saved))).toEqual(await read());
});

test.each([
  ["no Kafka plan here", { "plan.json": undefined }],
  ["Its own run.sh still runs it", { "plan.json": undefined, "expected.txt": "" }],
  ["A newer topo wrote this plan (version 3)", edited("plan.json", '"version":1', '"version":3')],
  ['"drained" is absent', edited("plan.json", "drained", "other")],
  ['"stages[0]" is not valid', edited("plan.json", "stage-001", "../stage-001")],
  ["out/plan.json: The plan is damaged", { "plan.json": "null" }],
  [
    "out/stage-002.json: The plan is damaged: this file is missing",
    { "stage-002.json": undefined },
  ],
  ["cut short", edited("stage-001.json", "\n]}", "")],
  ["a.b-1-7 is not in plan.json", edited("stage-001.json", ":0", ":7")],
  ['"partitions[0].replicas" is not valid', edited("stage-001.json", "4,1", "1,1")],
  ["twice", edited("stage-001.json", / {2}\{.*/, "$&,$&")],
])("it is refused with: %s", async (words, edits) => {
  await expect(read(edits)).rejects.toThrow(words);
});

test("version 2 gives the disks that a stage chooses, and those of its rollback", async () => {
  const withDirs = (name, dirs) => edited(name, /\](?=\})/, `],"log_dirs":${dirs}`);
  const edits = {
    ...edited("plan.json", '"version":1', '"version":2'),
    ...withDirs("stage-001.json", '["/b","any","any"]'),
    ...withDirs("rollback-001.json", '["/a","any","any"]'),
  };
  const [[move]] = (await read(edits)).stages;
  expect(move).toMatchObject({ logDirs: [[4, "/b"]], oldLogDirs: [[3, "/a"]] });
  await expect(read(withDirs("stage-001.json", '["/b"]'))).rejects.toThrow("for each replica");
});

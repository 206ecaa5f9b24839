// What an operator is told, and what is changed, case by case.
import { expect, test } from "vitest";
import { addressOf, EPOCH, SimulatedHdfs } from "./simulated-hdfs";

const NORMAL = `[${[1, 2, 3, 4, 5, 6].map((id) => `{"hostName": "dn${id}"}`)}]`;
const codesOf = (problems) => problems.map(({ code }) => code);

/** Runs `effect` once, at the first poll after that many seconds. */
function after(hdfs, seconds, effect) {
  const { around } = hdfs;
  let isDue = true;
  hdfs.around = (name, args, call) => {
    if (isDue && name === "everyNameNode" && hdfs.time >= seconds * 1000) {
      isDue = false;
      effect();
    }
    return around(name, args, call);
  };
}

/** The result, with each problem that was told and the second at which it was. */
async function told(hdfs, plan, options = {}) {
  const problems = [];
  const onProblem = (problem) => problems.push({ ...problem, at: hdfs.time / 1000 });
  return { ...(await hdfs.apply(plan, { onProblem, ...options })), problems };
}

test("each stage is judged, written, delivered to every NameNode, and only then refreshed", async () => {
  const hdfs = new SimulatedHdfs({ services: [2, 1], file: "# ours\n" });
  const stage = ["mayLeave", "write", ...Array(3).fill("deliver"), ...Array(3).fill("refresh")];
  expect(await hdfs.apply(hdfs.plan([[1], [2]]))).toMatchObject({
    done: true,
    mayStop: ["dn1", "dn2"],
  });
  expect(hdfs.calls).toEqual([...stage, ...stage, "mayStop"]);
  expect(hdfs.file).toBe(`# ours\n${addressOf(1)} # dn1\n${addressOf(2)} # dn2\n`);
});

test("a stage that can no longer finish is not begun", async () => {
  const hdfs = new SimulatedHdfs();
  const obstacle = { code: "no-room", message: "Full.", lasting: true };
  after(hdfs, 3, () => hdfs.obstacles.push(obstacle));
  expect(await hdfs.apply(hdfs.plan([[1], [2]]))).toMatchObject({
    done: false,
    obstacles: [obstacle],
  });
  expect([hdfs.statesOf(1), hdfs.statesOf(2)]).toEqual([
    Array(2).fill("Decommissioned"),
    Array(2).fill("In Service"),
  ]);
});

test("a half-made change is completed after one slow fsck, though the copying goes on meanwhile", async () => {
  const hdfs = new SimulatedHdfs({ blocks: 400 });
  hdfs.refresh(Object.assign(hdfs.nameNodes[0], { file: "dn1" }));
  hdfs.around = (name, _args, call) => {
    if (name === "mayLeave") hdfs.pass(10_000);
    return call();
  };
  expect(await hdfs.apply(hdfs.plan([[1]]))).toMatchObject({ done: true });
  expect(hdfs.calls.filter((name) => name === "mayLeave")).toHaveLength(1);
});

test.for([
  ["another cluster's plan", {}, { blockPools: ["BP-9"] }, /block pool BP-9/],
  [
    "maintenance with plain files",
    {},
    { change: "maintenance", maintenanceSeconds: 60 },
    /CombinedHostFileManager/,
  ],
  ["the include file", { file: "dn1\ndn2\ndn3\n" }, {}, /dn2 \(to DECOMMISSIONED\)/],
  [
    "a stale hosts file",
    { isJson: true, file: '[{"hostName": "dn1"}, {"hostName": "dn2"}]' },
    {},
    /dn3 \(it would be shut out\)/,
  ],
  ["the other form of file", { file: NORMAL }, {}, /reads plain lists/],
])("%s is refused, and nothing changes", async ([, { isJson, file = "" }, planned, message]) => {
  const hdfs = Object.assign(new SimulatedHdfs({ isJson }), { file });
  await expect(hdfs.apply({ ...hdfs.plan([[1]]), ...planned })).rejects.toThrow(message);
  expect(hdfs.calls).toEqual([]);
});

test("no file is delivered to NameNodes that read different forms", async () => {
  const hdfs = new SimulatedHdfs();
  const { everyNameNode } = hdfs.control;
  const { settings } = new SimulatedHdfs({ isJson: true });
  hdfs.control.everyNameNode = async () => {
    const [active, standby] = await everyNameNode();
    return [active, { ...standby, setting: (key) => settings[key] }];
  };
  await expect(hdfs.apply(hdfs.plan([[1]]))).rejects.toThrow(/no one file serves both/);
  expect(hdfs.calls).toEqual([]);
});

test("a misspelt rollback does not run the plan", async () => {
  const hdfs = new SimulatedHdfs();
  await expect(hdfs.apply(hdfs.plan([[1]]), { rollBack: true })).rejects.toThrow(/rollBack/);
  expect(hdfs.calls).toEqual([]);
});

test("a standby that reads another file is named, and no host may stop", async () => {
  const hdfs = new SimulatedHdfs();
  const deliver = async (host) => host === "nn00" && hdfs.hostsFile.deliver(host);
  const result = await told(hdfs, hdfs.plan([[1]]), { hostsFile: { ...hdfs.hostsFile, deliver } });
  expect(hdfs.statesOf(1)).toEqual(["Decommissioned", "In Service"]);
  expect(result).toMatchObject({ done: false, mayStop: [], problems: [{ code: "not-taken" }] });
  expect(result.problems[0].message).toContain("http://nn01:9870 (/etc/hadoop/exclude)");
});

test.for([
  ["on a NameNode", (hdfs) => hdfs.refresh(Object.assign(hdfs.nameNodes[1], { file: "" }))],
  ["only in the file", (hdfs) => Object.assign(hdfs, { file: "" })],
])("a change that is undone %s is named, and not fought over", async ([, undo]) => {
  const hdfs = new SimulatedHdfs();
  after(hdfs, 3, () => undo(hdfs));
  expect(codesOf((await hdfs.apply(hdfs.plan([[1]]))).obstacles)).toEqual(["undone", "timeout"]);
  expect(hdfs.calls.filter((name) => name === "refresh")).toHaveLength(2);
  expect(await hdfs.apply(hdfs.plan([[1]]))).toMatchObject({ done: true });
});

test("progress follows the NameNode's counts, at a pace that holds between them", async () => {
  const hdfs = new SimulatedHdfs({
    blocks: 200,
    settings: { "dfs.namenode.decommission.interval": "10s" },
  });
  const seen = new Map();
  await hdfs.apply(hdfs.plan([[1, 2]]), {
    onProgress: (progress) => seen.set(hdfs.time, progress),
  });
  const each = { blocks: 120, bytes: 120_000, rate: 4000, secondsLeft: 30 };
  const hosts = ["dn1", "dn2"].map((name) => ({ name, ...each }));
  expect(seen.get(5000)).toEqual({ stage: 1, blocks: 0, bytes: 0, share: 0, hosts: [] });
  expect(seen.get(30_000)).toEqual({
    stage: 1,
    blocks: 240,
    bytes: 240_000,
    rate: 8000,
    secondsLeft: 30,
    share: 0.4,
    hosts,
  });
  expect(seen.get(39_000)).toEqual(seen.get(30_000));
  expect(hdfs.calls.filter((name) => name.startsWith("may"))).toEqual(["mayLeave", "mayStop"]);
});

test.for([
  [
    4,
    [
      expect.stringMatching(
        /raise dfs.namenode.replication.work.multiplier.per.iteration \(now 2\)\.$/,
      ),
    ],
  ],
  [1, []],
])(
  "at %i blocks a second, of the 4 that the NameNode allows, it names the setting or not",
  async ([speed, messages]) => {
    const hdfs = Object.assign(new SimulatedHdfs({ blocks: 3000 }), { speed });
    const { problems } = await told(hdfs, hdfs.plan([[1]]));
    expect(problems.map(({ message }) => message)).toEqual(messages);
  },
);

test("with Hadoop's usual monitor, an open file is named within 30 seconds of being counted", async () => {
  const hdfs = new SimulatedHdfs({
    blocks: 1,
    settings: { "dfs.namenode.decommission.interval": "30" },
  });
  Object.assign(hdfs.host(1), { stuck: 1, isOpen: true });
  const { problems } = await told(hdfs, hdfs.plan([[1]]), { wait: 600_000 });
  expect(problems).toMatchObject([
    { code: "open-blocks" },
    { code: "open-files", files: ["/logs/open"] },
  ]);
  expect(problems[1].at).toBeLessThan(60);
  expect(hdfs.calls.filter((name) => name === "mayLeave")).toHaveLength(2);
});

test.for([
  ["no-room", (hdfs) => hdfs.obstacles.push({ code: "no-room", message: "Full.", lasting: true })],
  ["dead-host", (hdfs) => Object.assign(hdfs.host(1), { stoppedAt: hdfs.time })],
  ["no-headway", () => {}],
])("a stall is put down to %s, and the run ends once it is cured", async ([code, cause]) => {
  const hdfs = new SimulatedHdfs();
  hdfs.host(1).stuck = 1;
  after(hdfs, 3, () => cause(hdfs));
  after(hdfs, 40, () => Object.assign(hdfs.host(1), { stuck: 0, stoppedAt: undefined }));
  expect(await told(hdfs, hdfs.plan([[1]]))).toMatchObject({ done: true, problems: [{ code }] });
});

test("a dead host that holds the last tracked place is named", async () => {
  const settings = { "dfs.namenode.decommission.max.concurrent.tracked.nodes": "1" };
  const hdfs = new SimulatedHdfs({ file: "dn1\n", settings });
  hdfs.host(1).stoppedAt = -60_000;
  const { problems } = await told(hdfs, hdfs.plan([[2]]));
  expect(problems).toMatchObject([
    { code: "tracking-limit", message: expect.stringMatching(/not begun on dn2.*: dn1\./) },
  ]);
});

test("a yes from fsck is asked for again when a host has died meanwhile", async () => {
  const hdfs = Object.assign(new SimulatedHdfs(), { lastCopyOn: 4 });
  hdfs.around = (name, _args, call) => {
    const result = call();
    if (name === "mayStop") hdfs.host(4).stoppedAt = -60_000;
    return result;
  };
  expect(codesOf((await hdfs.apply(hdfs.plan([[1]]))).obstacles)).toEqual(["data-loss", "timeout"]);
});

test("maintenance ends only once the host is running again", async () => {
  const hdfs = new SimulatedHdfs({ isJson: true, file: NORMAL });
  const plan = hdfs.plan([[1]], 3600);
  const { until } = await hdfs.apply(plan);
  expect(hdfs.file).toContain(`${Date.parse(until)}`);
  expect(Date.parse(until) - EPOCH - 3_600_000).toBeLessThan(5000);
  hdfs.host(1).stoppedAt = hdfs.time;
  hdfs.pass(5000);
  expect(codesOf((await hdfs.apply(plan, { rollback: true })).obstacles)).toEqual([
    "dead-host",
    "timeout",
  ]);
  expect(hdfs.statesOf(1)).toEqual(["In Maintenance", "In Maintenance"]);
  hdfs.host(1).stoppedAt = undefined;
  expect(await hdfs.apply(plan, { rollback: true })).toMatchObject({ done: true, mayStop: [] });
  expect(hdfs.file).toBe(NORMAL);
});

test("ending maintenance does not bring back a host that was decommissioned since", async () => {
  const hdfs = new SimulatedHdfs({ isJson: true, file: NORMAL });
  await hdfs.apply(hdfs.plan([[1]]));
  await expect(hdfs.apply(hdfs.plan([[1]], 60), { rollback: true })).rejects.toThrow(
    /not this plan's doing/,
  );
});

test("a rollback spares hosts that left before the plan, and goes ahead without a standby", async () => {
  const hdfs = new SimulatedHdfs({ file: "192.0.2.1\n" });
  const plan = hdfs.plan([[1, 2]]);
  plan.hosts[0].leftBefore = true;
  await hdfs.apply(plan);
  hdfs.nameNodes[1].silentUntil = hdfs.time + 20_000;
  const meanwhile = [];
  after(hdfs, hdfs.time / 1000 + 10, () => meanwhile.push(...hdfs.statesOf(2)));
  const result = await hdfs.apply(plan, { rollback: true });
  expect(meanwhile).toEqual(["In Service", "Decommissioned"]);
  expect(result).toMatchObject({
    done: true,
    warnings: [{ message: expect.stringContaining("dn1") }],
  });
  expect([hdfs.file, ...hdfs.statesOf(2)]).toEqual(["192.0.2.1\n", "In Service", "In Service"]);
});

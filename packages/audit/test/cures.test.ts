// An alarm names a real cost, and a cure that works.
import { describe, expect, test } from "vitest";
import { auditListing, describeReport, kafkaSource } from "../src/index";
import { audit, brokersIn, fsckText, topicText } from "./support";

const at = (rack, n) => `/r${rack}/192.0.2.${rack}${n}:9866`;
const nine = [1, 2, 3].flatMap((rack) =>
  [1, 2, 3].map((n) => ({ address: `192.0.2.${rack}${n}:9866`, location: `/r${rack}` })),
);
const statusWith = (states = {}) =>
  nine.map((host) => ({ ...host, state: states[host.address] ?? "live" }));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

describe("a coded file of one cell", () => {
  const onHosts = (hosts) => {
    const replicas = hosts.map((host, index) => ({ host, part: [0, 6, 7, 8][index] }));
    const files = [{ path: "/small", coding: [6, 3], blocks: [{ bytes: 500, replicas }] }];
    return audit(fsckText(files), { status: statusWith() });
  };

  test("on two racks of three is only a warning", async () => {
    const report = await onHosts([at(1, 1), at(3, 1), at(3, 2), at(3, 3)]);
    expect(report).toMatchObject({ verdict: "healthy", toCopy: { replicas: 0 } });
    expect(codesOf(report)).toEqual(["only-fsck-objects"]);
  });

  test("on one rack is at risk", async () => {
    const report = await onHosts([at(3, 1), at(3, 2), at(3, 3), at(3, 3)]);
    expect(report).toMatchObject({ misReplicated: 1, lostIfRackFails: { "/r3": 1 } });
  });
});

describe("a host in maintenance", () => {
  const withReplicas = (resting, others) => {
    const replicas = [{ host: resting, state: "IN MAINTENANCE" }, ...others];
    return audit(fsckText([{ path: "/f", blocks: [{ replicas }] }], { details: true }), {
      status: statusWith({ [resting.slice(4)]: "maintenance" }),
    });
  };

  test("is named as what a block waits for, and no repair is advised", async () => {
    const report = await withReplicas(at(1, 1), [at(2, 1), at(2, 2)]);
    expect(report).toMatchObject({ misReplicated: 1, toCopy: { replicas: 0 } });
    const wording = describeReport(report);
    expect(wording.headlines.join()).toContain("the end of maintenance on 192.0.2.11:9866");
    expect(JSON.stringify(wording)).not.toContain("topo repair");
  });

  test("is not blamed where its return would mend nothing", async () => {
    const report = await withReplicas(at(2, 3), [at(2, 1), at(2, 2)]);
    expect([report.toCopy.replicas, codesOf(report)]).toEqual([1, []]);
  });
});

test("nobody is told to wait for a host that is leaving, or to give a report twice", async () => {
  const text = fsckText([{ path: "/f", blocks: [{ replicas: [at(1, 1), at(2, 1), at(2, 2)] }] }]);
  const { doubts } = await audit(text, { status: statusWith({ "192.0.2.11:9866": "leaving" }) });
  expect(doubts).toMatchObject([{ message: expect.stringContaining("They are leaving service") }]);
  expect(doubts[0].message).not.toMatch(/are back|`status`/);
});

describe("data centres", () => {
  const sites = ["/a/r1", "/a/r2", "/a/r3", "/b/r1", "/b/r2", "/b/r3"];
  const spread = async (replicas, spreadDepth, racks = sites) =>
    audit(topicText([[replicas]], { configs: "min.insync.replicas=2" }), {
      brokers: await brokersIn(racks),
      spreadDepth,
    });

  test("are judged as racks are, when asked", async () => {
    const report = await spread([1, 2, 3, 4], 1);
    expect(report).toMatchObject({ misReplicated: 1, toCopy: { replicas: 1 } });
    expect(describeReport(report).headlines[0]).toBe("Losing /a would stop writes to 1 partition.");
    expect((await spread([1, 2, 4, 5], 1)).ok).toBe(true);
    expect((await spread([1, 2, 3, 4])).ok).toBe(true);
  });

  test("raise only a warning where no move can help", async () => {
    for (const report of [
      await spread([1, 2, 4], 1),
      await spread([1, 2, 3, 4], 1, sites.slice(0, 4)),
    ])
      expect([report.ok, codesOf(report)]).toEqual([true, ["too-few-data-centres"]]);
  });
});

test("one full disk is not hidden by the broker's others", async () => {
  const broker = (id, ...used) => ({
    broker: id,
    logs: [],
    failed: [],
    capacity: used.length * 100e9,
    disks: used.map((one, at) => ({
      path: `/data${at + 1}`,
      total: 100e9,
      usable: (100 - one) * 1e9,
    })),
  });
  const logDirs = [broker(1, 39, 99), broker(2, 50)];
  const partition = {
    partition: 0,
    leader: 1,
    replicas: [1, 2],
    isr: [1, 2],
    adding: [],
    removing: [],
  };
  const topics = [{ name: "t", minIsr: 1, partitions: [partition] }];
  const source = kafkaSource({ brokers: [], topics, doubts: [] }, { logDirs });
  const report = await auditListing(source, { brokers: await brokersIn(["a", "b"]) });
  expect(report).toMatchObject({
    verdict: "at-risk",
    fullDisks: 1,
    hosts: [
      { fullestDisk: { path: "/data2", tooFull: true } },
      { fullestDisk: { tooFull: false } },
    ],
  });
  expect(describeReport(report).headlines[0]).toContain("/data2 of broker 1 (99.0%)");
});

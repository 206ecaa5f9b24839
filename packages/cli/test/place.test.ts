import { expect, test } from "vitest";
import { topo } from "./run-topo";

const TABLE = `
192.0.2.11 a1.example /east/a
192.0.2.12 a2.example /east/a
192.0.2.21 b1.example /east/b
192.0.2.22 b2.example /east/b
192.0.2.31 c1.example /west/c
192.0.2.32 c2.example /west/c
198.51.100.0/24 /west/c
`;

async function place(args, { table = TABLE, ...files } = {}) {
  const result = await topo(`place --table table ${args}`.trim(), { files: { table, ...files } });
  const lines = result.stdout.replaceAll(".example", "").split("\n").slice(0, -1);
  return { ...result, lines };
}

test("prints one block a line, the same for one seed", async () => {
  const { lines, exit, stderr } = await place("--blocks 50 --writer a1.example --seed 3");
  expect({ exit, stderr, blocks: lines.length }).toEqual({ exit: 0, stderr: "", blocks: 50 });
  for (const line of lines) expect(line).toMatch(/^a1 (b. b.|c. c.)$/);
  expect((await place("--blocks 50 --writer a1.example --seed 3")).lines).toEqual(lines);
  expect((await place("--blocks 50 --writer a1.example --seed 4")).lines).not.toEqual(lines);
});

test.each([
  ["192.0.2.21:9866", /^b1 /],
  ["B1", /^b1 /],
  ["/east/b/b1.example", /^b1 /],
  ["/east/b/laptop", /^b/],
  ["/east/b", /^b/],
  ["198.51.100.7", /^c/],
])("--writer %s starts the pipeline", async (writer, start) => {
  const { lines } = await place(`--blocks 20 --writer ${writer}`);
  expect(lines.filter((line) => start.test(line))).toHaveLength(20);
});

test("takes existing, excluded and favoured hosts", async () => {
  expect((await place("--existing a1,a2 --exclude /west --exclude b1")).lines).toEqual(["b2"]);
  expect((await place("--replicas 2 --favoured c2,a2")).lines).toEqual(["c2 a2"]);
});

test("spreads over data centres", async () => {
  const { lines } = await place(
    "--policy rack-fault-tolerant --replicas 2 --blocks 30 --spread data-centre",
  );
  expect(lines.filter((line) => line.includes("c"))).toHaveLength(30);
});

test("reads weights, storage types and upgrade domains from the table", async () => {
  const hosts = [
    { name: "ssd", location: "/a", storageTypes: ["SSD"], upgradeDomain: "u", weight: 0 },
    { name: "x", location: "/a", upgradeDomain: "u" },
    { name: "y", location: "/a", upgradeDomain: "u" },
  ];
  const files = { table: JSON.stringify(hosts) };
  const { stdout } = await place("--replicas 1 --storage-policy all_ssd --json", files);
  expect(JSON.parse(stdout).blocks).toEqual([{ hosts: ["ssd"], storageTypes: ["SSD"] }]);
  expect((await place("--policy stable", files)).stderr).toContain("weight 0");
  expect((await place("--upgrade-domains 3", files)).stderr).toContain("3 upgrade domains");
});

test("stable's keys are 0 to N-1 or those of a file, whatever the order of the table", async () => {
  const { lines } = await place("--policy stable --blocks 3");
  const table = TABLE.split("\n").reverse().join("\n");
  const keys = Buffer.from("\uFEFF2\r\n\r\n 0 \r\n1", "utf16le");
  const fromFile = await place("--policy stable --keys keys", { table, keys });
  expect(fromFile.lines).toEqual([lines[2], lines[0], lines[1]]);
  const json = JSON.parse((await place("--policy stable --keys keys --json", { keys })).stdout);
  expect(json.blocks.map(({ key }) => key)).toEqual(["2", "0", "1"]);
});

test("a shortfall prints what fits, names the constraint and exits 1", async () => {
  const { lines, stderr, exit } = await place(
    "--policy rack-fault-tolerant --exclude /west --blocks 2",
  );
  expect(lines.map((line) => line.split(" ").length)).toEqual([2, 2]);
  expect(stderr).toMatch(/2 of 2 blocks fell short \(racks\).*must span 3 racks/);
  expect(exit).toBe(1);
  const json = await place("--replicas 7 --json");
  expect(JSON.parse(json.stdout).blocks[0].shortfall).toMatchObject({
    constraint: "hosts",
    missing: 1,
  });
  expect(json.exit).toBe(1);
});

test("replicas that stay on one rack exit 1 when the new ones cannot make up for it", async () => {
  const args = "--existing a1,a2 --policy rack-fault-tolerant";
  const { lines, stderr, exit } = await place(args);
  expect([lines.length, exit]).toEqual([1, 1]);
  expect(stderr).toContain("would break the policy. The block is on 2 racks and needs 3.");
  const [block] = JSON.parse((await place(`${args} --json`)).stdout).blocks;
  expect(block.verdict).toMatchObject({ satisfied: false, additionalReplicas: 1 });
  expect((await place("--existing a1,a2")).exit).toBe(0);
});

test("no blocks is still JSON", async () => {
  expect(JSON.parse((await place("--blocks 0 --json")).stdout)).toEqual({
    policy: "hdfs",
    replicas: 3,
    blocks: [],
  });
});

test.each([
  ["--policy best", /--policy takes one of hdfs/],
  ["--replicas 0", /from 1 to 1024/],
  ["--writer nobody", /--writer nobody fits no single host/],
  ["--exclude /north", /--exclude \/north fits no single host or location/],
  ["--existing /east", /is an inner node/],
  ["--keys empty", /--keys needs --policy stable/],
  ["--policy stable --keys empty", /empty: It has no keys/],
  ["--policy stable --keys latin1", /latin1:2: This key is not UTF-8/],
  ["--spread rack", /--spread has no effect/],
  ["--policy stable --spread 3 --json", /the racks are level 2/],
  ["--upgrade-domains 3", /needs a table that gives/],
])("%s is refused", async (args, message) => {
  const result = await place(args, { empty: "\n", latin1: Buffer.from("a\ncafé", "latin1") });
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("counts each machine once in a table of names and then addresses", async () => {
  const files = {
    racks:
      "a1 /r1\na2 /r1\nb1 /r2\nb2 /r2\n192.0.2.1 /r1\n192.0.2.2 /r1\n192.0.2.3 /r2\n192.0.2.4 /r2\n",
  };
  const run = (args) => topo(`${args} --table racks`, { files });
  expect(JSON.parse((await run("print --json")).stdout).hosts).toHaveLength(4);
  expect((await run("place --replicas 4")).exit).toBe(0);
  expect((await run("place --replicas 5")).exit).toBe(1);
  // The address may be either host of its rack, so excluding it must not pass as if it had worked.
  expect((await run("place --exclude 192.0.2.1")).exit).toBe(2);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { topo } from "./run-topo";

const example = (name) =>
  readFileSync(new URL(`../../../examples/${name}`, import.meta.url), "utf8");
const files = {
  fsck: example("fsck.txt"),
  table: example("topology.data"),
  topics: example("kafka-grown/topics.txt"),
  brokers: example("kafka-grown/brokers.txt"),
  done: "\uFEFF# patched on Monday\r\nDN1, dn2\r\n\r\n/east/rack2\r\n",
  empty: "",
};
const restart = (args, io) => topo(`restart ${args}`, { files, ...io });

test("--json has the fixed fields", async () => {
  const { stdout, exit } = await restart(
    "topics --brokers brokers --max-hosts 1 --done empty --json",
  );
  const { batches, lowerBound } = JSON.parse(stdout);
  expect([exit, lowerBound]).toEqual([0, 9]);
  expect(batches.toSorted()).toEqual([..."123456789"].map((id) => [id]));
});

test("--done takes a list as people keep it", async () => {
  const { stdout, stderr } = await restart("fsck --table table --done done --format pdsh");
  expect([stdout, stderr]).toEqual(["dn3\ndn7,dn8,dn9\n", ""]);
});

test.each(["text", "pdsh", "ansible"])(
  "a blocked host is exit 1, and %s says why",
  async (format) => {
    const { stdout, stderr, exit } = await restart(
      `fsck --table table --keep 2 --format ${format}`,
    );
    expect(exit).toBe(1);
    expect(format === "text" ? stdout : stderr).toContain("of /warehouse/orders/part-1.parquet");
    if (format !== "text") expect(stdout).not.toMatch(/dn6|dn9/);
  },
);

test("names from the listing cannot steer the terminal", async () => {
  const stdin = files.fsck.replaceAll("/warehouse", "/\x1b[2J").replaceAll("rack1", "\x07");
  for (const args of ["-", "- --keep 2"]) {
    const { stdout } = await restart(args, { stdin });
    expect(stdout).toMatch(/\\x1b\[2J|\\x07/);
    expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

test.each([
  ["fsck --keep 0", "--keep takes a whole number of 1 or more"],
  ["fsck --format yaml", "--format takes one of text, json, ansible, pdsh"],
  ["fsck --done absent", "absent: Cannot read it"],
  ["table", "table: "],
])("%s is exit 2 with nothing on standard output", async (args, cause) => {
  const { stdout, stderr, exit } = await restart(args);
  expect([exit, stdout, stderr]).toEqual([2, "", expect.stringContaining(cause)]);
});

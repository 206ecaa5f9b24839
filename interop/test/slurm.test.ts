import { expandHostlist, foldHostlist, readInventory } from "@topo/inventory";
import fc from "fast-check";
import { expect, it } from "vitest";
import { folderWith, topo } from "../../packages/cli/test/run-topo";
import { slurmHostnames, slurmTopology } from "../support/slurm.mjs";

const sorted = (names) => names?.toSorted();

it("expands host ranges as scontrol does", () => {
  const folder = folderWith();
  const range = fc
    .tuple(fc.constantFrom(0, 1, 8, 97), fc.nat(4), fc.nat(3), fc.nat(3))
    .map(([low, more, lowWidth, highWidth]) =>
      [
        String(low).padStart(lowWidth, "0"),
        ...(more ? [String(low + more).padStart(highWidth, "0")] : []),
      ].join("-"),
    );
  const part = fc.tuple(
    fc.constantFrom("n", "r-", "x1y"),
    fc.array(range, { minLength: 1, maxLength: 2 }),
  );
  const item = fc
    .array(part, { minLength: 1, maxLength: 3 })
    .map((parts) => parts.map(([text, ranges]) => `${text}[${ranges}]`).join(""));
  const list = fc.array(fc.oneof(item, fc.constantFrom("login", "n09")), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.property(list, (items) => {
    expect(sorted(expandHostlist(items.join(",")))).toEqual(
      sorted(slurmHostnames(folder, items.join(","))),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it.each(["n[3-1]", "n[]", "n[a-c]", "n[1-5:2]", "n[0-65536]"])(
  "refuses %s as scontrol does",
  (list) => {
    expect(slurmHostnames(folderWith(), list)).toBeUndefined();
    expect(() => expandHostlist(list)).toThrow();
  },
);

it("folds names into ranges that scontrol expands to those names", () => {
  const folder = folderWith();
  const names = fc.array(fc.stringMatching(/^(n|r1-n)0?[0189]{0,2}(\.test)?$/), {
    minLength: 1,
    maxLength: 12,
  });
  fc.assert(
    fc.property(
      names,
      (list) => void expect(slurmHostnames(folder, foldHostlist(list))).toEqual(list),
    ),
    { seed: 1, numRuns: 150 },
  );
});

it("writes a topology.conf that the controller takes, with each node under its switches", async () => {
  const rows = [
    ["n08", "/east/hall 1/r1"],
    ["n09", "/east/hall 1/r1"],
    ["n10", "/east/hall 1/r1"],
    ["n9", "/east/hall 1/r2"],
    ["gpu1.test", "/east/hall2/r1"],
    ["gpu2.test", "/east/hall2/r1"],
    ["login", "/root/hall2/r01"],
  ];
  const stdin = ["host,location", ...rows].join("\n");
  const written = (await topo("convert --table - --to slurm", { stdin })).stdout;
  const folder = folderWith();
  const { status, stdout, stderr } = slurmTopology(
    folder,
    written,
    rows.map(([name]) => name),
  );
  expect(status, stderr).toBe(0);
  expect(stderr).not.toMatch(/topology.*(?:lack|invalid|multiple)|no switch can reach/i);

  const { hosts } = await readInventory(written);
  const pathsIn = (own) => sorted(own.map(({ name, location }) => `${location}/${name}`));
  expect(pathsIn((await readInventory(stdout)).hosts)).toEqual(pathsIn(hosts));
  const switches = [...stdout.matchAll(/^SwitchName=(\S+) .*Nodes=(\S+)/gm)];
  expect(switches).toHaveLength(10);
  for (const [, name, nodes] of switches) {
    const below = hosts.filter(
      ({ location }) =>
        name === "root_" || `${location.slice(1).replaceAll("/", "-")}-`.startsWith(`${name}-`),
    );
    expect(sorted(slurmHostnames(folder, nodes)), name).toEqual(
      sorted(below.map((host) => host.name)),
    );
  }
});

it("writes long switch names that the controller takes, and follows Include as it does", async () => {
  const long = "hall".repeat(16);
  const stdin = `n1 /east/${long}/r1\nn2 /west/${long}/r1\n`;
  const written = (await topo("convert --table - --to slurm", { stdin })).stdout;
  const folder = folderWith({ "switches.conf": written });
  const { status, stdout, stderr } = slurmTopology(folder, "Include switches.conf\n", ["n1", "n2"]);
  expect(status, stderr).toBe(0);
  const compared = await topo("diff - topology.conf", { cwd: folder, stdin: stdout });
  expect([compared.stdout, compared.stderr]).toEqual(["No differences.\n", ""]);
});

it.each([
  "SwitchName=s Switches=l,missing",
  "SwitchName=s Switches=l Nodes=n1",
  "SwitchName=l Nodes=n1",
  "SwitchName=s Switches=l Speed=1",
])("refuses %s as the controller does", async (line) => {
  const text = `SwitchName=l Nodes=n1\n${line}\n`;
  expect(slurmTopology(folderWith(), text, ["n1"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("fatal:"),
  });
  await expect(readInventory(text)).rejects.toMatchObject({ line: 2 });
});

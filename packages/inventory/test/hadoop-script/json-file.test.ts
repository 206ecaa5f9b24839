import { describe, expect, it } from "vitest";
import {
  checkInventory,
  readDataNodes,
  readInventory,
  updateHadoopScript,
  withoutNameServices,
} from "../../src/index";

const HEADER = "host,ip,rack,upgrade domain\n";
const ROWS = ["dn1,192.0.2.1,/r1,a\n", "dn2,192.0.2.2,/r2,\n", "dn3,192.0.2.3 192.0.2.4,/r2,c\n"];
const update = async (rows, options = {}) =>
  updateHadoopScript(await readInventory(HEADER + rows.join("")), {
    file: "dfs.hosts.json",
    ...options,
  });
const entriesOf = async (rows, options) => JSON.parse((await update(rows, options)).includeFile);

describe("the JSON hosts file", () => {
  it("has the table's upgrade domains", async () => {
    expect(await entriesOf(ROWS.slice(0, 2))).toEqual([
      { hostName: "192.0.2.1", upgradeDomain: "a" },
      { hostName: "192.0.2.2" },
    ]);
  });

  it("keeps each host's state, whatever the file is called", async () => {
    const maintained = { adminState: "IN_MAINTENANCE", maintenanceExpireTimeInMS: 5000 };
    const retired = { hostName: "192.0.2.2", port: 9866, adminState: "DECOMMISSIONED" };
    const includeFile = JSON.stringify([
      { hostName: "192.0.2.1", upgradeDomain: "old", ...maintained },
      { ...retired, upgradeDomain: "kept" },
    ]);
    expect(await entriesOf(ROWS.slice(0, 2), { includeFile, file: "dfs.hosts" })).toEqual([
      { hostName: "192.0.2.1", upgradeDomain: "a", ...maintained },
      { hostName: "192.0.2.2", upgradeDomain: "kept" },
      { ...retired, upgradeDomain: "kept" },
    ]);
  });

  it("replaces names with addresses only by force, and keeps their states", async () => {
    const includeFile = '{"hostName": "dn2", "adminState": "DECOMMISSIONED"}\n{"hostName": "dn1"}';
    await expect(update(ROWS, { includeFile })).rejects.toThrow("`force`");
    expect(await entriesOf(ROWS, { includeFile, force: true })).toContainEqual({
      hostName: "192.0.2.2",
      adminState: "DECOMMISSIONED",
    });
  });

  it("loses no host unasked", async () => {
    const { includeFile } = await update(ROWS);
    await expect(update(ROWS.slice(1), { includeFile })).rejects.toThrow("would leave");
  });

  it("is left alone while it admits all hosts and the table cannot name them", async () => {
    const includeFile = '[{"hostName": "192.0.2.1", "adminState": "DECOMMISSIONED"}]';
    const result = await update([...ROWS, "dn9,,/r1,\n"], { includeFile });
    expect([result.includeFile, result.changes.removed]).toEqual([undefined, []]);
  });
});

describe("with the NameNode's word", () => {
  const node = (n, state, more = {}) => ({ address: `192.0.2.${n}:9866`, state, ...more });
  async function removeThird(...status) {
    const { includeFile, script } = await update(ROWS);
    return update(ROWS.slice(0, 2), { includeFile, script, remove: ["dn3"], status });
  }

  it.each([
    [[node(3, "live")]],
    [[node(3, "leaving", { excluded: true })]],
    [[node(3, "maintenance")]],
    [[node(3, "dead")]],
    [[node(3, "decommissioned"), node(3, "live")]],
    [[node(3, "dead", { excluded: true }), node(3, "dead")]],
    [withoutNameServices([node(3, "dead", { excluded: true }), node(3, "dead")])],
    [withoutNameServices([node(3, "dead", { excluded: true }), node(3, "live")])],
    [[node(3, "decommissioned"), node(9, "live")]],
    [[node(3, "decommissioned"), node(3, "dead", { address: "192.0.2.3:9867" })]],
    [[node(3, "decommissioned"), node(4, "dead", { excluded: true, decommissioning: true })]],
    [[node(3, "decommissioned"), node(4, "dead", { blocks: 7 })]],
  ])("no host is shut out of %j", async (status) => {
    await expect(removeThird(...status)).rejects.toThrow(
      "does not call these hosts decommissioned",
    );
  });

  it("a host that died halfway through its decommission stays", async () => {
    const dead = { xferaddr: "192.0.2.3:9866", adminState: "Decommission In Progress" };
    const bean = { LiveNodes: "{}", DeadNodes: JSON.stringify({ "dn3:9866": dead }) };
    await expect(removeThird(...readDataNodes(JSON.stringify(bean)))).rejects.toThrow("dn3 (dead)");
  });

  it.each([
    [[node(3, "decommissioned"), node(4, "dead"), node(9, "dead")]],
    [[node(3, "dead", { excluded: true })]],
    [withoutNameServices([node(3, "dead", { excluded: true }), node(3, "decommissioned")])],
  ])("a host is removed from %j", async (status) => {
    expect((await removeThird(...status)).changes.removed).toEqual(["192.0.2.3", "192.0.2.4"]);
  });
});

it("a check names the space in a rack that the script refuses", async () => {
  const rows = [ROWS[0], "dn2,192.0.2.2,Rack 1,\n"];
  const findings = checkInventory(await readInventory(HEADER + rows.join("")));
  expect(findings).toMatchObject([{ code: "space-in-rack", line: 3 }]);
  await expect(update(rows)).rejects.toThrow(findings[0].message);
});

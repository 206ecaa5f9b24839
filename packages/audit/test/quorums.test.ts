import { readFileSync } from "node:fs";
import { readInventory } from "@topo/inventory";
import { describe, expect, test } from "vitest";
import { auditListing, describeReport, mayStop, planRestart } from "../src/index";
import { dice } from "./random-cluster";
import { fsckText } from "./support";

const example = (name) =>
  readFileSync(new URL(`../../../examples/kafka-grown/${name}`, import.meta.url));
const brokers = await readInventory(example("brokers.txt"));
const plan = (options) => planRestart(example("topics.txt"), { brokers, ...options });
const IDS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

test("no batch takes the majority of a quorum, and only a needed member is held back", async () => {
  for (let seed = 1; seed <= 100; seed++) {
    const { below } = dice(seed);
    const chance = (share) => below(100) < 100 * share;
    const quorums = ["a", "b"].map((name) => {
      const hosts = [...IDS, "elsewhere"].filter(() => chance(0.4));
      return { name, hosts, down: hosts.filter(() => chance(0.1)) };
    });
    const { batches, blocked } = await plan({ quorums, mixRacks: chance(0.5), last: ["1"] });
    const breaks = (stopped) =>
      quorums.some(({ hosts, down }) => {
        const left = hosts.filter((host) => !down.includes(host) && !stopped.includes(host));
        return stopped.some((host) => hosts.includes(host)) && left.length <= hosts.length / 2;
      });
    expect(batches.filter(breaks), `seed ${seed}`).toEqual([]);
    expect(blocked.toSorted(), `seed ${seed}`).toEqual(IDS.filter((id) => breaks([id])));
    expect([...batches.flat(), ...blocked].sort()).toEqual(IDS);
    if (!blocked.includes("1")) expect(batches.at(-1)).toEqual(["1"]);
  }
});

test("tells a quorum that is too small from one that is degraded, and names a stranger", async () => {
  const small = await plan({ quorums: [{ name: "q", hosts: ["k1.example", "typo"] }] });
  expect(small).toMatchObject({
    obstacles: [{ code: "quorum-too-small", hosts: ["1"] }],
    warnings: [{ code: "unknown-voter" }],
  });
  const degraded = await plan({ quorums: [{ name: "q", hosts: ["1", "2", "3"], down: ["3"] }] });
  expect(degraded.obstacles).toMatchObject([{ code: "quorum-degraded", hosts: ["1", "2"] }]);
});

describe("the quorums that a source states", () => {
  const dn = (n) => `192.0.2.${n}:9866`;
  const at = (n) => `/r${n % 3}/${dn(n)}`;
  const text = fsckText([
    { path: "/a", blocks: [{ replicas: [1, 2, 3].map(at) }, { replicas: [4, 5, 6].map(at) }] },
  ]);
  const listed = (...quorums) => [{ chunks: text, quorums, snapshots: "none" }];
  const journal = (hosts, more) => ({ name: "the JournalNodes", hosts, down: [], ...more });
  const journalOn = (...numbers) => journal(numbers.map((n) => `192.0.2.${n}`));

  test("keep on a rack that has the majority, and only the members' machines", async () => {
    const input = listed(journalOn(1, 4, 2));
    expect(await mayStop(input, ["/r1"])).toMatchObject({
      safe: false,
      keepOn: [dn(1), dn(4)],
      obstacles: [{ code: "quorum-too-small", lasting: true }],
    });
    expect(await mayStop(input, ["/r2"])).toMatchObject({ safe: true, obstacles: [], keepOn: [] });
    const { batches } = await planRestart(input);
    expect(batches.filter((one) => one.includes(dn(1)) && one.includes(dn(4)))).toEqual([]);
  });

  test("can be waited for when a member is behind, or the read failed", async () => {
    const behind = listed({ ...journalOn(1, 2, 3), down: ["192.0.2.3"] });
    const unread = listed(journal([], { unread: "It did not answer." }));
    for (const [input, code] of [
      [behind, "quorum-degraded"],
      [unread, "unread-quorum"],
    ]) {
      for (const { obstacles } of [await mayStop(input, [dn(1)]), await planRestart(input)])
        expect(obstacles.map(({ code, lasting }) => [code, lasting])).toEqual([[code, undefined]]);
    }
    expect((await planRestart(unread, { eachServer: true })).blocked).toEqual([]);
  });

  test("may be in any rack, or on any machine, until a table places them", async () => {
    const names = ["jn1", "jn2", "jn3"];
    const safe = async (quorum, hosts, options) =>
      (await mayStop(listed(quorum), hosts, options)).safe;
    expect(await safe(journal(names), [dn(1), dn(4)])).toBe(true);
    expect(await safe(journal(names), ["/r1"])).toBe(false);
    const anywhere = journal(names, { unplaced: names });
    expect(await safe(anywhere, [dn(1)])).toBe(true);
    expect(await safe(anywhere, [dn(1), dn(4)])).toBe(false);
    expect((await planRestart(listed(anywhere))).batches).toHaveLength(6);
    const rows = [1, 2, 3, 4, 5, 6].map((n) => `192.0.2.${n} /r${n % 3}\n`).join("");
    const inventory = await readInventory(`${rows}jn1 /r0\njn2 /r1\njn3 /r2\n`);
    expect(await safe(anywhere, ["/r1"], { inventory })).toBe(true);
    expect((await planRestart(listed(anywhere), { inventory })).batches).toHaveLength(3);
  });

  test("name a sole NameNode whose rack no input gives", async () => {
    const input = listed(journal(["nn"], { needs: 1 }));
    const report = await auditListing(input, { fail: ["/r1"] });
    expect(describeReport(report).failure.answer).toMatch(/^YES.*, if nn stands elsewhere$/);
    const rows = [1, 2, 3, 4, 5, 6].map((n) => `192.0.2.${n} /r${n % 3}\n`).join("");
    const inventory = await readInventory(`${rows}nn /r1\n`);
    expect((await mayStop(input, ["/r1"], { inventory })).safe).toBe(false);
  });

  test("may be on the machine that has their first name on another network", async () => {
    const status = [1, 2, 3, 4, 5, 6].map((n) => ({
      address: dn(n),
      hostname: `dn${n}.data.example`,
      location: `/r${n % 3}`,
      state: "live",
    }));
    const stop = (names, hosts, options) =>
      mayStop(listed(journal(names)), hosts.map(dn), { status, ...options });
    const names = [1, 4, 2].map((n) => `dn${n}.admin.example`);
    expect((await stop(names, [1, 4])).obstacles).toMatchObject([{ code: "unplaced-quorum" }]);
    expect((await stop(names, [1, 5])).safe).toBe(true);
    const apart = names.map((name) => name.replace("dn", "jn"));
    expect((await stop(apart, [1, 4])).safe).toBe(true);
    const rows = status.map(({ address, location }) => `${address} ${location}\n`).join("");
    const inventory = await readInventory(rows + names.map((name) => `${name} /m\n`).join(""));
    expect((await stop(names, [1, 4], { inventory })).safe).toBe(true);
  });

  test("find a member by an alias", async () => {
    const lone = journal(["nn"], { needs: 1, aliases: { nn: ["192.0.2.2"] } });
    expect((await mayStop(listed(lone), [dn(2)])).keepOn).toEqual([dn(2)]);
  });

  test("stop with a machine, which stays on while one of its servers runs", async () => {
    const server = (n) => `/r${n}/192.0.2.1:${n}`;
    const chunks = fsckText([
      { path: "/a", blocks: [{ replicas: [server(1), server(2), at(3)] }] },
    ]);
    const input = [{ chunks, quorums: [journalOn(1)] }];
    expect((await mayStop(input, ["/r1"])).safe).toBe(true);
    expect((await mayStop(input, ["/r1", "/r2"])).safe).toBe(false);
    expect((await planRestart(input, { machines: true })).blocked).toEqual(["192.0.2.1"]);
  });

  test("a host that is away may hold the last copy of a missing block", async () => {
    const replicas = [{ host: at(1), state: "IN MAINTENANCE" }];
    const files = [{ path: "/a", blocks: [{ replicas }, { replicas: [2, 3, 4].map(at) }] }];
    const input = fsckText(files, { details: true });
    expect((await mayStop(input, [dn(1)])).obstacles).toMatchObject([{ code: "missing" }]);
    expect((await mayStop(input, [dn(2)])).safe).toBe(true);
  });
});

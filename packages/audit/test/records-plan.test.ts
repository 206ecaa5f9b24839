import { expect, test } from "vitest";
import { auditRecords, planRecords } from "../src/index";
import { codeOf, table } from "./support";

const inventory = await table("a1 /a\na2 /a\nb1 /b\nb2 /b\nc1 /c\n");
const RECORDS = [
  { id: "crowded", hosts: ["a1", "a2"], size: 10 },
  { id: "short", hosts: ["b1"], replication: 2, size: 20 },
  { id: "sound", hosts: ["a1", "c1"], size: 30 },
];

function after({ moves, dropped }) {
  return RECORDS.map((record) => {
    const own = [...moves, ...dropped].filter(({ set }) => set === record.id);
    const kept = record.hosts.filter((host) => !own.some(({ from }) => from === host));
    return { ...record, hosts: [...kept, ...own.flatMap(({ to }) => to ?? [])] };
  });
}

test("with no change asked, the fewest moves restore the policy", async () => {
  const plan = await planRecords(RECORDS.values(), { inventory });
  expect(plan).toMatchObject({ feasible: true, lowerBound: 2, bytes: 30 });
  expect((await auditRecords(after(plan), { inventory })).ok).toBe(true);
});

test("a record with no copy left is an obstacle", async () => {
  const { obstacles } = await planRecords([...RECORDS, { id: "lost", hosts: [] }], { inventory });
  expect(obstacles).toMatchObject([{ code: "no-source", blocks: 1 }]);
});

test("a drained rack ends empty", async () => {
  const plan = await planRecords(RECORDS, { inventory, drain: ["/a"] });
  expect(plan.racks[0]).toMatchObject({ path: "/a", before: { bytes: 50 }, after: { bytes: 0 } });
  expect(
    after(plan)
      .flatMap(({ hosts }) => hosts)
      .filter((host) => host[0] === "a"),
  ).toEqual([]);
});

test("a change that does not fit has an obstacle, and a mistyped one is an error", async () => {
  const plan = await planRecords(RECORDS, { inventory, replication: 6 });
  expect(plan).toMatchObject({ feasible: false, obstacles: [{ code: "too-few-hosts" }] });
  expect(await codeOf(planRecords(RECORDS, { inventory, drains: ["/a"] }))).toBe("invalid-option");
});

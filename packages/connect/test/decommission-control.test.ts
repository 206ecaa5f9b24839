import { planChange, planFiles, readHdfsPlanFolder } from "@topo/audit";
import { readInventory } from "@topo/inventory";
import { expect, test } from "vitest";
import { controlHdfs, openHdfs } from "../src/index";
import { HOSTS, nameNode } from "./hdfs-stand-ins";

test("a JournalNode that only the plan's table places still keeps its machine on", async () => {
  const [{ xferaddr }] = HOSTS;
  const journal = "203.0.113.1:8485";
  const NameJournalStatus = JSON.stringify([
    { manager: `QJM to [${journal}]`, stream: `${journal} (Written txid 7)` },
  ]);
  const { url } = await nameNode({ NameJournalStatus });
  const cluster = await openHdfs([url], { env: { USER: "me" } });
  const rows = HOSTS.map((host, at) => `dn${at},${host.xferaddr.split(":")[0]},${host.location}\n`);
  const inventory = await readInventory(
    `host,ip,rack\n${rows.join("")}dn0,203.0.113.1,${HOSTS[0].location}\n`,
  );
  const { listings, status } = await cluster.read();
  const change = { maintain: ["dn0"], maintenanceSeconds: 60 };
  const planned = await planChange(listings, { status, inventory, ...change });
  expect(planned).toMatchObject({ feasible: true, keepOn: [xferaddr] });
  const plan = await readHdfsPlanFolder(
    async (wanted) => planFiles(planned).find(({ name }) => name === wanted)?.text,
  );
  expect((await controlHdfs(cluster, plan).mayStop([xferaddr])).keepOn).toEqual([xferaddr]);
});

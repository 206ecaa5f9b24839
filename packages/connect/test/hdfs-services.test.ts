// What topo learns beside the blocks: name services, NameNodes, JournalNodes and snapshots.
import { mayStop } from "@topo/audit";
import { expect, test } from "vitest";
import { dataNodeInventory, openHdfs } from "../src/index";
import { audit, codes, confWith, folderWith, HOSTS, nameNode, read } from "./hdfs-stand-ins";

const journals = (...streams) =>
  JSON.stringify([
    {
      manager: `QJM to [${streams.map((_, at) => `192.0.2.${at + 1}:8485`).join(", ")}]`,
      stream: streams.map((text, at) => `192.0.2.${at + 1}:8485 (Written txid ${text})`).join(", "),
    },
  ]);

/** An HA pair `prod`, and `logs` on the same DataNodes. */
async function federation(more = {}) {
  const settings = { "dfs.nameservices": "prod,logs", "dfs.ha.namenodes.prod": "a,b" };
  const own = (id) => ({
    before: ({ pathname }, response) => {
      const all = { ...settings, "dfs.nameservice.id": "prod", "dfs.ha.namenode.id": id };
      const properties = Object.entries(all).map(([key, value]) => ({ key, value }));
      return pathname === "/conf" && response.end(JSON.stringify({ properties }));
    },
  });
  const [a, b, logs] = await Promise.all([
    nameNode({ ...own("a"), HostAndPort: "nn1:8020", NameJournalStatus: journals(7, 7, 7) }),
    nameNode({ ...own("b"), HostAndPort: "nn2:8020", State: "standby" }),
    nameNode({ pool: "BP-2", HostAndPort: "nn3:8020" }),
  ]);
  Object.assign(settings, {
    "dfs.namenode.rpc-address.prod.a": "nn1:8020",
    "dfs.namenode.rpc-address.prod.b": "nn2:8020",
    "dfs.namenode.http-address.prod.a": a.address,
    "dfs.namenode.http-address.prod.b": b.address,
    "dfs.namenode.http-address.logs": logs.address,
    ...more,
  });
  return { a, b, logs, settings, conf: confWith(settings) };
}

const withoutTools = (conf) => {
  const cwd = folderWith({ hdfs: '#!/bin/sh\necho "Live datanodes (0):"' });
  return { conf, cwd, env: { PATH: cwd, USER: "me" } };
};

test("every way to name a name service gets the same answer", async () => {
  const { a, b, conf } = await federation({
    "fs.defaultFS": "viewfs://all",
    "fs.viewfs.mounttable.all.link./data": "hdfs://prod/data",
    "fs.viewfs.mounttable.all.link./s3": "s3a://bucket/",
    "fs.viewfs.mounttable.all.linkFallback": "hdfs://logs/",
  });
  // The last is not in the configuration by that spelling, so its web port is asked.
  const uris = ["hdfs://NN2:8020/", "hdfs://nn1", "viewfs://all", "hdfs://127.0.0.1:8020"];
  for (const target of ["prod", a.url, b.url, ...uris]) {
    const { quorums, doubts, listings } = await read(target, { conf });
    expect(quorums.map(({ hosts }) => hosts.toSorted().join(" "))).toEqual([
      "192.0.2.1 192.0.2.2 192.0.2.3",
      "nn1 nn2",
      "nn3",
    ]);
    expect([doubts, listings().length]).toEqual([[], 2]);
  }
  await expect(read("viewfs://other", { conf })).rejects.toThrow(/leads to no name service/);
  await expect(read("viewfs://all", { conf, paths: ["/data"] })).rejects.toThrow(
    /not a mount table/,
  );
});

test("what a client's configuration leaves out is taken from the NameNode's own", async () => {
  const { a, b, logs } = await federation();
  const conf = confWith({
    "fs.defaultFS": "hdfs://nn1:8020",
    "dfs.namenode.http-address": a.address,
  });
  const cluster = await openHdfs(["hdfs://nn1:8020"], { conf, env: { USER: "me" } });
  expect((await cluster.read()).listings()).toHaveLength(2);
  expect((await cluster.everyNameNode()).map(({ name }) => name)).toEqual([a.url, b.url, logs.url]);
});

test("a NameNode that goes by an alias is known by its address too", async () => {
  const byName = (address) => address.replace("127.0.0.1", "localhost");
  const hosts = [...HOSTS, { ...HOSTS[0], xferaddr: "127.0.0.1:9866" }];
  const { listings, status } = await read(byName((await nameNode({ hosts })).url));
  expect(await mayStop(listings, ["127.0.0.1"], { status })).toMatchObject({
    safe: false,
    keepOn: ["127.0.0.1:9866"],
  });
  const { b, settings } = await federation();
  const conf = confWith({ ...settings, "dfs.namenode.http-address.prod.b": byName(b.address) });
  expect((await read("prod", { conf })).quorums[1].aliases.nn2).toContain("127.0.0.1");
});

test("the old key gives the web port", async () => {
  const { address } = await nameNode();
  const conf = confWith({
    "fs.default.name": "hdfs://127.0.0.1:8020",
    "dfs.http.address": address.replace("127.0.0.1", "0.0.0.0"),
  });
  expect(await audit("hdfs", { conf })).toMatchObject({ blocks: 12, doubts: [] });
});

test.each([
  ["fails", (response) => response.writeHead(500).end(), /HTTP 500/],
  ["is no list", (response) => response.end('{"properties":7}'), /properties is not valid/],
  ["has no keys", (response) => response.end('{"properties":[{}]}'), /properties.0.key is absent/],
])("a /conf that %s is a doubt until it answers", async (_, answer, cause) => {
  let isBroken = true;
  const before = ({ pathname }, response) => isBroken && pathname === "/conf" && answer(response);
  const { url } = await nameNode({ before, conf: { "a.key.with.no.value": null } });
  expect((await audit(url)).doubts).toMatchObject([
    { code: "unread-configuration", message: expect.stringMatching(cause) },
  ]);
  const cluster = await openHdfs([url], { env: { USER: "me" } });
  expect((await dataNodeInventory(await cluster.read())).hosts).toHaveLength(9);
  expect((await cluster.everyNameNode()).at(-1).error).toMatch(/Not every NameNode/);
  isBroken = false;
  expect(await cluster.everyNameNode()).toMatchObject([{ state: "active" }]);
  expect(codes(await cluster.read())).toEqual([]);
});

test.each([
  [{ NameJournalStatus: "[{" }, /NameJournalStatus is not valid/],
  [{ NameJournalStatus: "[{}]" }, /NameJournalStatus.0.manager is absent/],
  [{ Safemode: undefined }, /Safemode is absent/],
  [{ SnapshottableDirectories: null }, /SnapshottableDirectories is not valid/],
])("names the field of a bean with %j", async (bean, cause) => {
  await expect(read((await nameNode(bean)).url)).rejects.toThrow(cause);
});

test("a Router is passed over if its name services are read, and never read itself", async () => {
  const beside = async (...ids) => {
    const Namenodes = JSON.stringify({ ...ids.map((nameserviceId) => ({ nameserviceId })) });
    const router = await nameNode({ NameJournalStatus: "N/A", Namenodes });
    const { conf } = await federation({
      "dfs.nameservices": "prod,logs,fed",
      "dfs.ha.namenodes.fed": "r1",
      "dfs.namenode.rpc-address.fed.r1": "127.0.0.1:8888",
      "dfs.federation.router.http-address": router.address.replace("127.0.0.1", "0.0.0.0"),
    });
    return { conf, url: router.url };
  };
  const { conf, url } = await beside("prod", "prod", "logs");
  expect(await audit("prod", { conf })).toMatchObject({ blocks: 24, doubts: [] });
  for (const target of [url, "fed"])
    await expect(read(target, { conf })).rejects.toThrow(/This is a Router.*: prod, logs\./);
  const wider = await beside("prod", "archive");
  expect(codes(await audit("prod", { conf: wider.conf }))).toEqual(["silent-name-service"]);
});

test.each([
  ["stays behind", "90 (10 txns/4000ms behind)", ["192.0.2.3"]],
  ["has written what it lacked", "100 (3 txns/1ms behind)", []],
  ["has been given up", "100 (will try to re-sync on next segment)", ["192.0.2.3"]],
])("a trailing JournalNode that %s", async (_, later, down) => {
  const looks = [journals(100, 100, "90 (10 txns/2ms behind)"), journals(103, 103, later)];
  function before({ search }, _response, _request, bean) {
    if (search.includes("NameNodeInfo")) bean.NameJournalStatus = looks.shift();
  }
  expect((await read((await nameNode({ before })).url)).quorums[0].down).toEqual(down);
});

test("with no web port, what hdfs cannot tell is stated", async () => {
  const { a, b, settings } = await federation({ "dfs.nameservices": "prod" });
  a.stop();
  b.stop();
  const quorums = async (more) =>
    (await read("prod", { ...withoutTools(confWith({ ...settings, ...more })), tools: true }))
      .quorums;
  expect(await quorums({})).toMatchObject([
    { hosts: [], unread: expect.stringContaining("dfs.namenode.shared.edits.dir") },
    { needs: 1, unsure: expect.any(String) },
  ]);
  const edits = { "dfs.namenode.shared.edits.dir": "qjournal://j1:8485;j2:8485;j3:8485/prod" };
  expect((await quorums(edits))[0]).toMatchObject({
    hosts: ["j1", "j2", "j3"],
    unsure: expect.any(String),
  });
});

test("an RPC address is not taken for another NameNode of its machine", async () => {
  const { conf } = await federation();
  const { nameNodes, doubts } = await read("hdfs://127.0.0.1:9000", withoutTools(conf));
  expect([nameNodes[0].route, codes({ doubts })]).toEqual(["tools", ["unread-configuration"]]);
});

test("every NameNode is asked, and a silent one stays in the list", async () => {
  const { a, b, logs, conf } = await federation();
  const cluster = await openHdfs(["prod"], { conf, env: { USER: "me" } });
  const states = async () =>
    (await cluster.everyNameNode()).map(({ name, service, state }) => [name, service, state]);
  expect(await states()).toEqual([
    [a.url, "prod", "active"],
    [b.url, "prod", "standby"],
    [logs.url, "logs", "active"],
  ]);
  a.stop();
  expect((await cluster.everyNameNode())[0]).toMatchObject({
    host: "nn1",
    error: expect.stringContaining("Nothing listens"),
  });
});

test("a NameNode's view has how far each DataNode has come", async () => {
  const [{ xferaddr }] = HOSTS;
  const leaving = { ...HOSTS[0], name: "dn1:9866", adminState: "Decommission In Progress" };
  const { url } = await nameNode({
    hosts: [{ ...leaving, numBlocks: 9 }],
    DecomNodes: JSON.stringify({ "dn1:9866": { xferaddr, underReplicatedBlocks: 4 } }),
    DeadNodes: JSON.stringify({ "dn2:9866": { ...HOSTS[1], decommissioned: true } }),
  });
  const [{ dataNodes }] = await (await openHdfs([url], { env: { USER: "me" } })).everyNameNode();
  expect(dataNodes).toMatchObject([
    { address: xferaddr, hostname: "dn1", isLive: true, blocks: 9, blocksLeft: 4 },
    { hostname: "dn2", isLive: false, adminState: "Decommissioned" },
  ]);
});

test.each([
  [undefined, ["/", "/data/.snapshot", "/user/me/.snapshot"], "included"],
  [["/user/"], ["/user/", "/user/me/.snapshot"], "included"],
  [["/data/part"], ["/data/part"], undefined],
  [["/dat", "/empty"], ["/dat", "/empty"], "none"],
])("for the paths %j, fsck lists %j", async (paths, listed, snapshots) => {
  const { url, requests } = await nameNode({
    SnapshottableDirectories: Object.entries({ "/data": 2, "/empty": 0, "/user/me": 1 }).map(
      ([path, snapshotNumber]) => ({ path, snapshotNumber }),
    ),
  });
  for (const listing of (await read(url, { paths })).listings()) {
    expect(listing.snapshots).toBe(snapshots);
    for await (const _ of listing.chunks);
  }
  expect(requests.flatMap(({ searchParams }) => searchParams.getAll("path"))).toEqual(listed);
});

// The two routes to a NameNode, and how each can fail.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { planRepair } from "@topo/audit";
import { expect, test } from "vitest";
import { dataNodeInventory, openHdfs, restartableHdfs } from "../src/index";
import {
  audit,
  codes,
  confWith,
  FSCK,
  folderWith,
  HOSTS,
  nameNode,
  read,
  serve,
} from "./hdfs-stand-ins";

test("neither the address, the path nor the user can add a parameter", async () => {
  const { url, requests } = await nameNode();
  const path = "/a&delete=1#?move=1 +%26";
  await audit(`${url}/fsck?delete=1&`, { paths: [path], env: { HADOOP_USER_NAME: "x&move=1" } });
  const { searchParams } = requests.find(({ pathname }) => pathname === "/fsck");
  expect([...searchParams.keys()].sort().join(" ")).toBe(
    "blocks files maintenance openforwrite path racks replicadetails user.name",
  );
  expect(searchParams.get("path")).toBe(path);
  expect(requests.filter(({ searchParams }) => searchParams.has("delete"))).toEqual([]);
});

test.each(["-delete", "data", "//other/data", "hdfs://other/data"])(
  "refuses the path %s",
  async (path) => {
    const { url, requests } = await nameNode();
    await expect(read(url, { paths: [path] })).rejects.toThrow(/a directory such as/);
    expect(requests).toEqual([]);
  },
);

test("follows no redirect", async () => {
  const other = await nameNode();
  const { url } = await serve((_, response) =>
    response.writeHead(307, { location: `${other.url}/jmx` }).end(),
  );
  await expect(read(url)).rejects.toThrow(`redirects to ${other.url}`);
  expect(other.requests).toEqual([]);
});

test("does not repeat a password", async () => {
  const { address } = await nameNode();
  const error = await read(`http://me:secret@${address}`).catch((thrown) => thrown);
  expect(error.message).toMatch(/no login in it/);
  expect(error.message).not.toContain("secret");
});

test.each([
  ["silence", () => {}, /sent nothing for 0.3 s/],
  [
    "a login page",
    (_, response) => response.writeHead(401).end(),
    /does not let this user in.*name service/,
  ],
  ["another web server", (_, response) => response.end("<html>"), /not a NameNode's.*9870/],
  ["a DataNode", (_, response) => response.end('{"beans":[]}'), /not a NameNode/],
  ["an error", (_, response) => response.writeHead(500).end(), /HTTP 500/],
  ["a closed connection", (_, response) => response.destroy(), /no HTTP answer/],
])("names the cause for %s", async (_, answer, cause) => {
  const { url } = await serve(answer);
  await expect(read(url, { timeout: 300 })).rejects.toThrow(cause);
});

test("names a refused connection, a standby, and TLS on a plain port", async () => {
  const { url, address, stop } = await nameNode({ State: "standby" });
  await expect(read(url)).rejects.toThrow(/standby. Give the active/);
  await expect(read(`https://${address}`)).rejects.toThrow(/does not speak TLS/);
  stop();
  await expect(read(url)).rejects.toThrow(/Nothing listens there/);
});

test.each([
  [
    "breaks",
    (response) => response.write(FSCK.slice(0, 900), () => response.destroy()),
    /cut short/,
  ],
  ["ends early", (response) => response.end(FSCK.slice(0, FSCK.indexOf("Status:"))), /cut short/],
  ["stalls", (response) => response.write(FSCK.slice(0, 900)), /sent nothing/],
])("gives no answer from an fsck that %s", async (_, fsck, cause) => {
  const { url } = await nameNode({ fsck });
  await expect(audit(url, { timeout: 500 })).rejects.toThrow(cause);
});

test("reads every name service that shares the DataNodes, and misses one that is silent", async () => {
  const [one, two, remote] = await Promise.all([
    nameNode(),
    nameNode({ pool: "BP-2" }),
    nameNode({ pool: "BP-3", hosts: [{ xferaddr: "203.0.113.1:9866", lastContact: 0 }] }),
  ]);
  const settings = {
    "dfs.nameservices": "one,two,remote",
    "dfs.namenode.http-address.one": one.address.replace("127.0.0.1", "0.0.0.0"),
    "dfs.namenode.rpc-address.one": "127.0.0.1:8020",
    "dfs.namenode.http-address.two": two.address,
    "dfs.namenode.http-address.remote": remote.address,
  };
  const conf = confWith(settings);
  const byAddress = await nameNode({ conf: { ...settings, "dfs.nameservice.id": "one" } });
  for (const target of ["one", "hdfs://two", ["one", "two"], byAddress.url]) {
    expect(await audit(target, { conf })).toMatchObject({ blocks: 24, doubts: [] });
  }
  expect((await dataNodeInventory(await read("one", { conf }))).hosts).toHaveLength(9);
  two.stop();
  for (const target of ["one", byAddress.url])
    expect(codes(await audit(target, { conf }))).toEqual(["silent-name-service"]);
  await expect(dataNodeInventory(await read("one", { conf }))).rejects.toThrow(
    /two did not answer/,
  );
  await expect(read("three", { conf })).rejects.toThrow(/defines one, two, remote/);
});

test("lists no DataNodes from a NameNode in safe mode, which may know only some", async () => {
  const { url } = await nameNode({ Safemode: "Safe mode is ON." });
  await expect(dataNodeInventory(await read(url))).rejects.toThrow(/safe mode/);
});

test("goes through hdfs where a login is needed, without the flags that an old one refuses", async () => {
  const { address } = await serve((_, response) => response.writeHead(401).end());
  const conf = confWith({
    "fs.defaultFS": "hdfs://127.0.0.1:8020",
    "dfs.namenode.http-address": address,
  });
  const bin = folderWith({
    listing: FSCK,
    hdfs: `#!/bin/sh
echo "$*" >> calls
case "$*" in
  *-maintenance*) echo "fsck: Illegal option '-maintenance'" >&2; exit 255 ;;
  fsck*) exec /bin/cat listing ;;
esac
echo "Safe mode is ON"; echo "Live datanodes (0):"`,
  });
  const options = { conf, cwd: bin, env: { PATH: bin, USER: "me" } };
  expect(codes(await audit("hdfs", options))).toEqual(["safe-mode"]);
  expect(readFileSync(join(bin, "calls"), "utf8").trim().split("\n").at(-1)).toBe(
    "fsck -fs hdfs://127.0.0.1:8020 / -files -blocks -racks -openforwrite -includeSnapshots -replicaDetails",
  );
  await expect(read("hdfs", { ...options, env: { PATH: conf, USER: "me" } })).rejects.toThrow(
    /not on the PATH/,
  );
  writeFileSync(join(bin, "hdfs"), "#!/bin/sh\necho 'report: No valid credentials' >&2; exit 255");
  await expect(read("hdfs", options)).rejects.toThrow(/No valid credentials.*kinit/);
  writeFileSync(join(bin, "hdfs"), "#!/bin/sh\nexec /bin/sleep 60");
  await expect(read("hdfs", { ...options, timeout: 300 })).rejects.toThrow(
    /printed nothing for 0.3 s/,
  );
});

test("hdfs is ended when the first piece of its listing is refused", async () => {
  const failure = "FSCK ended at now\\nNo.\\n\\nFsck on path '/' FAILED\\n";
  const bin = folderWith({
    hdfs: `#!/bin/sh
case $1 in fsck) echo $$ > pid; printf "${failure}"; exec /bin/sleep 20 ;; esac
echo "Live datanodes (0):"`,
  });
  const conf = confWith({ "fs.defaultFS": "hdfs://127.0.0.1:8020" });
  const options = { conf, tools: true, cwd: bin, env: { PATH: bin, USER: "me" } };
  await expect(audit("hdfs://127.0.0.1:8020", options)).rejects.toThrow("fsck failed: No.");
  const pid = Number(readFileSync(join(bin, "pid"), "utf8"));
  await expect.poll(() => existsSync(`/proc/${pid}`)).toBe(false);
});

test("the NameNodes are a quorum, and each JournalNode goes by its name and its address", async () => {
  const standby = await nameNode({
    State: "standby",
    HostAndPort: "dn2:8020",
    FSState: "safeMode",
  });
  const active = await nameNode({
    HostAndPort: "dn1:8020",
    hosts: HOSTS.map((host, at) => ({ ...host, name: `dn${at + 1}:9866` })),
    NameJournalStatus: JSON.stringify([
      {
        manager: `QJM to [203.0.113.1:8485, ${HOSTS[1].xferaddr.replace("9866", "8485")}]`,
        stream: "203.0.113.1:8485 (Written txid 7)",
      },
    ]),
    conf: {
      "dfs.nameservice.id": "prod",
      "dfs.ha.namenodes.prod": "b",
      "dfs.namenode.http-address.prod.b": standby.address,
      "dfs.namenode.shared.edits.dir": "qjournal://dn1:8485;journal2:8485/prod",
    },
  });
  const second = HOSTS[1].xferaddr.split(":")[0];
  expect((await read(active.url)).quorums).toMatchObject([
    {
      name: `the JournalNodes of ${active.url}`,
      hosts: ["dn1", "journal2"],
      aliases: { dn1: ["203.0.113.1"], journal2: [second] },
      down: ["journal2"],
    },
    { hosts: ["dn1", "dn2"], down: ["dn2"], active: ["dn1"], needs: 1 },
  ]);
  standby.stop();
  expect((await read(active.url)).quorums[1].down).toEqual(["127.0.0.1"]);
});

test("a watched DataNode tells when it started, or else when its Java did", async () => {
  const dataNode = (info) =>
    serve(({ searchParams }, response) =>
      response.end(JSON.stringify({ beans: [searchParams.has("get") ? { StartTime: 5 } : info] })),
    );
  const infos = [
    { DatanodeHostname: "dn0", DNStartedTimeInMillis: 7 },
    { DatanodeHostname: "dn1" },
    { DatanodeHostname: "another", DNStartedTimeInMillis: 7 },
    {},
  ];
  const dataNodes = await Promise.all(infos.map(dataNode));
  const hosts = dataNodes.map(({ address }, at) => ({
    ...HOSTS[at],
    name: `dn${at}:9866`,
    infoAddr: address,
  }));
  const { url } = await nameNode({ hosts });
  const watched = hosts.slice(0, 3).map(({ xferaddr }) => xferaddr);
  const { servers } = await restartableHdfs(await openHdfs([url], { env: { USER: "me" } })).pulse(
    watched,
  );
  expect(watched.map((name) => servers.get(name).started)).toEqual([7, 5, undefined]);
  expect(dataNodes[3].requests).toEqual([]);
});

test("a repair is not complete in safe mode", async () => {
  const isComplete = async (Safemode) => {
    const { listings, status } = await read((await nameNode({ Safemode })).url);
    return (await planRepair(listings, { status })).complete;
  };
  expect([await isComplete(""), await isComplete("Safe mode is ON.")]).toEqual([true, false]);
});

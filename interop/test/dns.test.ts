import { execFileSync, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createDns, expandService, templateResolver, txtResolver } from "@topo/resolvers";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { folderWith, topo } from "../../packages/cli/test/run-topo";
import { siteXml, tableSite } from "../../packages/cli/test/site-xml";
import { startDnsmasq } from "../support/dnsmasq.mjs";

const MANY = Array.from({ length: 300 }, (_, index) => index);
const RECORDS = [
  "host-record=dn1.r1.east.test,192.0.2.1",
  "host-record=dn2.r2.west.test,192.0.2.2,2001:db8::2",
  "txt-record=dn1.r1.east.test,v=spf1 -all",
  "txt-record=dn1.r1.east.test,rack=/east,/r1",
  "txt-record=_rack.dn2.r2.west.test,/west/r2",
  "host-record=nn1.test,nn.test,192.0.2.101",
  "host-record=nn2.test,nn.test,192.0.2.102",
  ...MANY.map((index) => `txt-record=n${index}.test,/r${index}`),
];

let dnsmasq;
let dns;
beforeAll(async () => {
  dnsmasq = await startDnsmasq(RECORDS);
  dns = createDns({ servers: [dnsmasq.server] });
});
afterAll(() => dnsmasq?.stop());

const withDns = (args, files) => topo(`${args} --dns-server ${dnsmasq.server}`, { files });

/** A server that takes queries and never answers. */
async function silentServer() {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  onTestFinished(() => socket.close());
  await once(socket, "listening");
  return `127.0.0.1:${socket.address().port}`;
}

describe("the library", () => {
  it("reads TXT records by name and by address, and takes no such name as unknown", async () => {
    const names = [
      "DN1.r1.east.test.",
      "192.0.2.1:9866",
      "nn1.test",
      "gone.test",
      "192.0.2.99",
      "a..test",
    ];
    const answers = await txtResolver({ dns }).resolve(names);
    expect(answers).toEqual(["/east/r1", "/east/r1", undefined, undefined, undefined, undefined]);
    expect(await txtResolver({ dns, record: "_rack.{host}" }).resolve(["2001:db8::2"])).toEqual([
      "/west/r2",
    ]);
  });

  it("answers many hosts in order", async () => {
    const answers = await txtResolver({ dns }).resolve(MANY.map((index) => `n${index}.test`));
    expect(answers).toEqual(MANY.map((index) => `/r${index}`));
  });

  it("fits a template to the names of addresses", async () => {
    const resolver = templateResolver("{host}.{rack}.{dc}.test", { dns });
    const answers = await resolver.resolve([
      "192.0.2.1",
      "[2001:db8::2]:9866",
      "192.0.2.101",
      "192.0.2.99",
    ]);
    expect(answers).toEqual(["/east/r1", "/west/r2", undefined, undefined]);
  });

  it("expands a service to its servers' addresses and own names", async () => {
    expect(await expandService("nn.test:8020", { dns, fullNames: true })).toEqual([
      { address: "192.0.2.101", name: "nn1.test", port: 8020 },
      { address: "192.0.2.102", name: "nn2.test", port: 8020 },
    ]);
  });

  it.each([
    ["texts", "dn1.example"],
    ["addresses", "dn1.example"],
    ["names", "198.51.100.1"],
  ])("takes a server's refusal of %s as an error", async (query, name) => {
    await expect(dns[query](name)).rejects.toMatchObject({ code: "dns-failed" });
  });

  it("times out on a silent server, and goes on to the next if there is one", async () => {
    const silent = await silentServer();
    await expect(createDns({ servers: [silent], timeout: 200 }).texts("n1.test")).rejects.toThrow(
      "no answer in time",
    );
    expect(await createDns({ servers: [silent, dnsmasq.server] }).texts("n1.test")).toEqual([
      "/r1",
    ]);
  });
});

describe("the command", () => {
  const byAddress = "#!/bin/sh\nfor host do echo /of/$host; done\n";

  it("resolves and checks by DNS", async () => {
    const resolved = await withDns("resolve --dns-txt {host} 192.0.2.1 gone.test");
    expect(resolved.stdout).toBe("/east/r1\n/default-dc/default-rack\n");
    const files = { workers: "192.0.2.1\n192.0.2.2\n192.0.2.99\n" };
    const checked = await withDns(
      "check --dns-template {host}.{rack}.{dc}.test --hosts workers --json",
      files,
    );
    expect(JSON.parse(checked.stdout).findings).toMatchObject([{ code: "unmapped-host", line: 3 }]);
  });

  it("prints nothing when the server fails", async () => {
    expect(await withDns("resolve --dns-txt {host} n1.test dn1.example")).toMatchObject({
      exit: 2,
      stdout: "",
    });
  });

  it("matches a table of names by DNS only when asked", async () => {
    const files = { racks: "dn1.r1.east.test /r1\n" };
    expect((await withDns("resolve --table racks 192.0.2.1", files)).stdout).toBe(
      "/default-rack\n",
    );
    expect((await withDns("resolve --table racks --lookup 192.0.2.1", files)).stdout).toBe("/r1\n");
  });

  it("gives a script addresses, as Hadoop does", async () => {
    const { stdout } = await withDns("resolve --script s.sh dn2.r2.west.test gone.test", {
      "s.sh": byAddress,
    });
    expect(stdout).toBe("/of/192.0.2.2\n/of/gone.test\n");
  });

  it("warns that TableMapping never matches a name that resolves", async () => {
    const files = { "core-site.xml": tableSite, racks: "nn1.test /r1\n192.0.2.102 /r2\n" };
    const { stdout, stderr } = await withDns("resolve --conf . nn1.test nn2.test", files);
    expect(stdout).toBe("/r1\n/r2\n");
    expect(stderr).toBe(
      "warning: Hadoop itself would answer /default-rack for nn1.test, not /r1.\n",
    );
  });

  it("writes a script for a table of names with --lookup", async () => {
    const files = { racks: "dn2.r2.west.test /r2\ngone.test /r3\n" };
    const { cwd, stderr } = await withDns("script --table racks --lookup --out t.sh", files);
    expect(stderr).toContain("No address is known for gone.test");
    expect(execFileSync(join(cwd, "t.sh"), ["192.0.2.2", "2001:db8:0:0:0:0:0:2"]).toString()).toBe(
      "/r2\n/r2\n",
    );
    expect(existsSync(join(cwd, "dfs.hosts"))).toBe(false);
    const named = { ...files, workers: "dn2.r2.west.test\n" };
    const second = await withDns("script --table racks --lookup --hosts workers --out t.sh", named);
    expect(readFileSync(join(second.cwd, "dfs.hosts"), "utf8")).toContain("\n192.0.2.2\n");
  });

  it("expands a nameservice from a name or from the configuration", async () => {
    expect((await withDns("nameservice nn.test")).stdout).toBe("192.0.2.101\n192.0.2.102\n");
    const settings = { "dfs.nameservices": "ns", "dfs.namenode.rpc-address.ns": "nn.test:8020" };
    const expand = (more) =>
      withDns("nameservice --conf . ns", { "hdfs-site.xml": siteXml({ ...settings, ...more }) });
    const switchedOn = await expand({ "dfs.client.failover.resolve-needed.ns": true });
    expect(switchedOn).toMatchObject({ stdout: "nn1.test:8020\nnn2.test:8020\n", stderr: "" });
    expect((await expand({})).stderr).toContain(
      "Set dfs.client.failover.resolve-needed.ns to true",
    );
  });

  it("uses the system's hosts file, and goes on as Hadoop does when no server answers", () => {
    const cwd = folderWith({ hosts: "192.0.2.7 dn7.r7.test\n", "s.sh": byAddress });
    const bin = fileURLToPath(new URL("../../packages/cli/bin/topo.cjs", import.meta.url));
    // Its own mounts give it a hosts file, and its own network lets no query out.
    const isolated = [
      "-mn",
      "sh",
      "-c",
      'mount --bind hosts /etc/hosts && exec "$@"',
      "sh",
      process.execPath,
      bin,
    ];
    const run = (args) =>
      spawnSync("unshare", [...isolated, ...args.split(" ")], { cwd, encoding: "utf8" });
    expect(run("resolve --dns-template {host}.{rack}.test 192.0.2.7").stdout).toBe("/r7\n");
    expect(run("resolve --dns-template {host}.{rack}.test 192.0.2.8").status).toBe(2);
    expect(run("resolve --script s.sh dn7.r7.test dn8.test")).toMatchObject({
      stdout: "/of/192.0.2.7\n/of/dn8.test\n",
      stderr: expect.stringContaining("Cannot look up dn8.test"),
    });
  });
});

it("does not count on a failed host that the table names and only DNS ties to the listing", async () => {
  const listing = fileURLToPath(
    new URL(
      "../../packages/cli/test/fixtures/cases/failed-host-holds-no-replica/fsck.txt",
      import.meta.url,
    ),
  );
  const files = {
    fsck: readFileSync(listing, "utf8").replaceAll("192.0.2.21", "192.0.2.101"),
    hosts:
      "host,rack,status\n192.0.2.11,r1,active\n192.0.2.12,r1,active\n192.0.2.22,r2,active\nnn1.test,r2,failed\n",
  };
  const ask = async (names) =>
    JSON.parse(
      (await withDns(`audit fsck --table hosts --lookup --json --fail ${names}`, files)).stdout,
    ).failure;
  expect(await ask("/r1")).toMatchObject({ safe: false, doubts: [{ code: "undependable-hosts" }] });
  expect((await ask("nn1")).hosts).toEqual([expect.stringContaining("192.0.2.101")]);
});

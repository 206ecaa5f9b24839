// These use addresses, which need no DNS; interop/test/dns.test.ts expands real names.
import { expect, it } from "vitest";
import { topo } from "./run-topo";
import { siteXml } from "./site-xml";

const files = {
  "hdfs-site.xml": siteXml({
    "dfs.nameservices": "ns1",
    "dfs.ha.namenodes.ns1": "a,b",
    "dfs.namenode.rpc-address.ns1.a": "192.0.2.1:8020",
    "dfs.namenode.rpc-address.ns1.b": "[2001:db8::2]:8020",
  }),
  "yarn-site.xml": siteXml({ "yarn.resourcemanager.hostname": "192.0.2.3" }),
};

it("prints the servers of all services, or of one", async () => {
  const all = await topo("nameservice --conf . --addresses", { files });
  expect(all.stdout).toBe("192.0.2.1:8020\n[2001:db8:0:0:0:0:0:2]:8020\n192.0.2.3:8032\n");
  const one = await topo("nameservice --conf . --addresses --json yarn", { files });
  expect(JSON.parse(one.stdout)).toEqual({
    servers: [{ service: "yarn", address: "192.0.2.3", port: 8032 }],
  });
});

it.each([
  ["nameservice", "needs a NAME"],
  ["nameservice --conf . ns9", "no service ns9; use one of ns1, yarn"],
  ["nameservice --addresses --full-names 192.0.2.1", "not both"],
])("refuses %s", async (args, cause) => {
  const result = await topo(args, { files });
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

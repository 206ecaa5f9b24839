// interop/test/configuration.test.ts holds the reader to Hadoop's own class.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Hadoop's variables look the same
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  configuredMapping,
  configuredResolver,
  configuredServices,
  readConfiguration,
} from "../src/index";
import { failureOf, fakeDns, folderWith, siteXml } from "./support";

const read = (files, env = {}) =>
  readConfiguration("conf", { env, cwd: folderWith(inConf(files)) });
const inConf = (files) =>
  Object.fromEntries(Object.entries(files).map(([n, text]) => [`conf/${n}`, text]));
const include = (href) => `<xi:include href="${href}"/>\n`;

describe("readConfiguration", () => {
  it("lets later files override all but final values, and tells where each was set", async () => {
    const final = '<property name="b" value="core" final="true"/>\n';
    const configuration = await read({
      "core-site.xml": siteXml({ a: "core" }, final),
      "hdfs-site.xml": siteXml({ b: "hdfs", a: "hdfs" }),
    });
    expect(configuration.get("a")).toEqual({
      name: "a",
      value: "hdfs",
      file: "conf/hdfs-site.xml",
      line: 3,
    });
    expect(configuration.get("b").value).toBe("core");
  });

  it("expands keys and the environment, and refuses a loop", async () => {
    const settings = { a: "${b}/${env.X}/${env.Y:-y}", b: "$&amp;", c: "${d}", d: "${c}" };
    const configuration = await read({ "core-site.xml": siteXml(settings) }, { X: "x" });
    expect(configuration.get("a").value).toBe("$&/x/y");
    expect(() => configuration.get("c")).toThrow("core-site.xml:4: c needs 20 or more");
  });

  it("follows includes 16 deep, and no deeper", async () => {
    const nested = (depth) => {
      const files = { "core-site.xml": siteXml({}, include(1)), [depth]: siteXml({ a: "deep" }) };
      for (let level = 1; level < depth; level++) files[level] = siteXml({}, include(level + 1));
      return read(files);
    };
    expect((await nested(16)).get("a").value).toBe("deep");
    expect(await failureOf(nested(17))).toMatchObject({
      code: "too-many-includes",
      file: "conf/16",
      line: 2,
    });
  });

  it("refuses includes that multiply", async () => {
    const files = { "core-site.xml": siteXml({}, include(1)), 12: siteXml({}) };
    for (let level = 1; level < 12; level++)
      files[level] = siteXml({}, include(level + 1).repeat(10));
    expect((await failureOf(read(files))).code).toBe("too-many-includes");
  });

  it.each([
    ["too-many-includes", siteXml({}, include("core-site.xml"))],
    ["missing-include", siteXml({}, include("absent.xml"))],
    ["remote-include", siteXml({}, include("http://conf.invalid/site.xml"))],
    ["cannot-read", siteXml({}, include("."))],
    ["invalid-xml", `<!DOCTYPE c [<!ENTITY e SYSTEM "other.xml">]>${siteXml({ a: "&e;" })}`],
    ["invalid-xml", `<!DOCTYPE c [<!ENTITY e "text">]>${siteXml({ a: "&e;" })}`],
    ["invalid-xml", "<configuration><property></configuration>"],
    ["invalid-xml", `${"<a>".repeat(100_000)}${"</a>".repeat(100_000)}`],
    ["invalid-xml", ""],
  ])("refuses case %# as %s", async (code, xml) => {
    expect((await failureOf(read({ "core-site.xml": xml, "other.xml": "text" }))).code).toBe(code);
  });

  it("refuses a folder with no configuration, and a file over the limit", async () => {
    expect((await failureOf(read({ workers: "" }))).code).toBe("no-configuration");
    const folder = folderWith({ "core-site.xml": "" });
    truncateSync(join(folder, "core-site.xml"), 17 * 2 ** 20);
    expect((await failureOf(readConfiguration(folder))).code).toBe("too-large");
  });
});

describe("configuredMapping", () => {
  const CLASS = "net.topology.node.switch.mapping.impl";
  const mappingOf = async (settings) =>
    configuredMapping(await read({ "core-site.xml": siteXml(settings), "racks.sh": "" }));

  it("takes old key names, and finds a relative path in the folder", async () => {
    const settings = {
      "topology.script.file.name": "racks.sh",
      "topology.script.number.args": " 0x10 ",
    };
    expect(await mappingOf(settings)).toEqual({
      kind: "script",
      file: "conf/racks.sh",
      batchSize: 16,
      findings: [],
    });
  });

  it("takes the dependency script only with its class", async () => {
    const scripts = {
      "net.topology.script.file.name": "/a",
      "net.topology.dependency.script.file.name": "/b",
    };
    const withClass = {
      ...scripts,
      [CLASS]: "org.apache.hadoop.net.ScriptBasedMappingWithDependency",
    };
    expect((await mappingOf(scripts)).dependencyScript).toBeUndefined();
    expect((await mappingOf(withClass)).dependencyScript).toBe("/b");
  });

  it("points out a table that Hadoop's class does not read", async () => {
    const { kind, findings } = await mappingOf({ "net.topology.table.file.name": "/t" });
    expect(kind).toBe("none");
    expect(findings).toMatchObject([
      { code: "no-mapping", line: 2, fix: expect.stringContaining("TableMapping") },
    ]);
  });

  it("points out blanks around a path, which Hadoop keeps", async () => {
    const mapping = await mappingOf({ "net.topology.script.file.name": "\n  /a\n" });
    expect(mapping).toMatchObject({ file: "/a", findings: [{ code: "invalid-setting" }] });
  });

  it.each([
    [{ [CLASS]: "com.example.CloudMapping" }, "runs only in Java"],
    [
      { "net.topology.script.file.name": "${hadoop.home.dir}/a" },
      "${hadoop.home.dir}, which is not set",
    ],
    [
      { "net.topology.script.file.name": "/a", "net.topology.script.number.args": "0" },
      "1 or more",
    ],
  ])("refuses %o", async (settings, cause) => {
    await expect(mappingOf(settings)).rejects.toThrow(cause);
  });
});

describe("configuredServices", () => {
  const servicesOf = (settings) =>
    configuredServices(folderWith({ "core-site.xml": siteXml(settings) }));

  it("lists NameNodes, Routers and ResourceManagers", async () => {
    const services = await servicesOf({
      "dfs.nameservices": "ns1, routers",
      "dfs.ha.namenodes.ns1": "a,b",
      "dfs.namenode.rpc-address.ns1.a": "nn1.test:9000",
      "dfs.namenode.rpc-address.ns1.b": "[2001:db8::1]:9000",
      "dfs.namenode.rpc-address.routers": "routers.test:8888",
      "dfs.client.failover.resolve-needed.routers": "TRUE",
      "dfs.client.failover.resolver.useFQDN.routers": "false",
      "yarn.resourcemanager.ha.enabled": "true",
      "yarn.resourcemanager.ha.rm-ids": "rm1,rm2",
      "yarn.resourcemanager.hostname.rm1": "rm1.test",
      "yarn.resourcemanager.address.rm2": "rm2.test:8050",
    });
    expect(services.map((service) => Object.values(service).join(" "))).toEqual([
      "ns1 namenode nn1.test:9000 false true",
      "ns1 namenode [2001:db8::1]:9000 false true",
      "routers namenode routers.test:8888 true false",
      "yarn resourcemanager rm1.test:8032 false true",
      "yarn resourcemanager rm2.test:8050 false true",
    ]);
  });

  it("takes the default file system when there is no nameservice", async () => {
    const services = await servicesOf({ "fs.default.name": "hdfs://nn.test/" });
    expect(services).toMatchObject([{ service: "hdfs", endpoint: "nn.test:8020" }]);
  });
});

describe("configuredResolver", () => {
  it("answers from the table that a Router's file names, and says where Hadoop would not", async () => {
    const cwd = folderWith({
      "core-site.xml": siteXml({
        "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.TableMapping",
        "net.topology.table.file.name": "absent",
      }),
      "hdfs-rbf-site.xml": siteXml({ "net.topology.table.file.name": "racks" }),
      racks: "192.0.2.1 /r1\n192.0.2.2 /r2 # moved\n",
    });
    const dns = fakeDns({ dn1: "192.0.2.1" });
    const { resolver, differences } = await configuredResolver(".", { cwd, dns });
    const names = ["dn1", "192.0.2.2"];
    const locations = await resolver.resolve(names);
    expect(locations).toEqual(["/r1", "/r2"]);
    expect(await differences(names.map((name, i) => ({ name, location: locations[i] })))).toEqual([
      { index: 1, message: "Hadoop itself would answer /default-rack for 192.0.2.2, not /r2." },
    ]);
  });
});

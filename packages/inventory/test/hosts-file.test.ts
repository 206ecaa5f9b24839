import { isTopoError } from "@topo/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { adminStateIn, readHostList, readHostsFile, setAdminState } from "../src/index";

const node = (n, port = 9866) => ({ address: `192.0.2.${n}:${port}`, hostname: `dn${n}.example` });
const cluster = [node(1), node(2), node(3), node(3, 9867)];
const set = (text, hosts, state, more = {}) =>
  setAdminState(text, { hosts, state, cluster, file: "hosts", ...more });
const statesIn = (text, form = undefined) =>
  cluster.map((one) => adminStateIn(readHostsFile(text, { form }), one, 1000));

describe("a plain exclude file", () => {
  it("gains and loses only the named hosts' lines", () => {
    const before = "# by Jürgen\r\nold.example  # gone in May\r\n";
    const after = set(before, [node(1), node(2)], "DECOMMISSIONED");
    expect(after).toBe(`${before}192.0.2.1:9866 # dn1.example\r\n192.0.2.2:9866 # dn2.example\r\n`);
    expect(set(after, [node(1)], "DECOMMISSIONED")).toBe(after);
    expect(set(after, [node(1), node(2)], "NORMAL")).toBe(before);
  });

  it("loses every spelling of a host, and keeps the rest of a shared line", () => {
    const text = "a DN1 b # three\nc 192.0.2.1 # two\n  dn1.example:9866\n#dn1\ndn1:1";
    expect(set(text, [node(1)], "NORMAL")).toBe("a b # three\nc # two\n#dn1\ndn1:1");
  });

  it("gains an address beside a name, which the NameNode may be unable to look up", () => {
    expect(set("dn1", [node(1)], "DECOMMISSIONED")).toBe("dn1\n192.0.2.1:9866 # dn1.example\n");
  });

  it("gets an IPv6 address in brackets", () => {
    const hosts = [{ address: "[2001:db8::1]:9866" }];
    const text = set("", hosts, "DECOMMISSIONED");
    expect(text).toBe("[2001:db8:0:0:0:0:0:1]:9866\n");
    expect(set(text, hosts, "NORMAL")).toBe("");
  });

  it.each([
    ["192.0.2.3\n", "NORMAL", /hosts:1: .*also stands for 192.0.2.3:9867/],
    ["", "IN_MAINTENANCE", /CombinedHostFileManager/],
    ["\uFEFFdn1\n", "DECOMMISSIONED", /byte-order mark/],
    [Buffer.from("# Jürgen\n", "latin1"), "DECOMMISSIONED", /UTF-8/],
    ["\ndn1,dn2\n", "DECOMMISSIONED", /hosts:2: .*white space/],
    ['<?xml version="1.0"?>\n<hosts/>', "DECOMMISSIONED", /hosts:1: .*bare names/],
  ])("is refused as %j for %s", (text, state, message) => {
    expect(() => set(text, [node(3)], state)).toThrow(message);
  });

  it("is refused where the NameNode reads JSON, and the other way round", () => {
    expect(() => readHostsFile("dn1", { form: "json" })).toThrow(/reads JSON/);
    expect(() => readHostsFile("[]", { form: "plain" })).toThrow(/dfs.hosts.exclude/);
  });
});

describe("a JSON hosts file", () => {
  const LIST = `[
  {
    "hostName": "dn1.example",
    "upgradeDomain": "one"
  },
  {"hostName":"192.0.2.2","port":0,"upgradeDomain":null,"maintenanceExpireTimeInMS":9223372036854775807},
  {"hostName": "dn3", "upgradeDomain": "three"}
]
`;

  it("keeps its layout and Hadoop's 64-bit times", () => {
    const after = set(LIST, [node(1)], "IN_MAINTENANCE", { until: 2000 });
    const fields = `"one",\n    "adminState": "IN_MAINTENANCE",\n    "maintenanceExpireTimeInMS": 2000`;
    expect(after).toBe(LIST.replace('"one"', fields));
    expect(statesIn(after)).toEqual(["IN_MAINTENANCE", "NORMAL", "NORMAL", "NORMAL"]);
    expect(adminStateIn(readHostsFile(after), node(1), 2000)).toBe("NORMAL");
    expect(set(after, [node(1)], "NORMAL")).toBe(LIST);
  });

  it("gains an entry for one of two DataNodes on a machine", () => {
    const after = set(LIST, [node(3)], "DECOMMISSIONED");
    expect(JSON.parse(after).slice(2)).toEqual([
      { hostName: "dn3", upgradeDomain: "three" },
      { hostName: "192.0.2.3", port: 9866, upgradeDomain: "three", adminState: "DECOMMISSIONED" },
    ]);
  });

  it("gets no first host in service, which would shut the others out", () => {
    const after = set("", [node(1), node(2)], "DECOMMISSIONED", { form: "json" });
    expect(statesIn(set(after, [node(1)], "NORMAL"))).toEqual([
      "NORMAL",
      "DECOMMISSIONED",
      "NORMAL",
      "NORMAL",
    ]);
  });

  it("is a list of hosts in both forms", () => {
    expect(readHostList(LIST)).toEqual(["dn1.example", "192.0.2.2", "dn3"]);
    expect(readHostList('{"hostName": "a"}\n{"hostName": "::1", "port": "50"}')).toEqual([
      "a",
      "[::1]:50",
    ]);
    expect(
      readHostList(set(LIST, [node(3)], "DECOMMISSIONED").replace('"dn3"', '"192.0.2.3"')),
    ).toHaveLength(3);
    expect(readHostList("[::1]:50\n")).toEqual(["[::1]:50"]);
  });

  it.each([
    ['[\n{"hostName": "a", "rack": "/r"}]', /f:2: "rack" is none of the keys/],
    ['// hosts\n[{"hostName": "a"}]', /f:1: JSON cannot have "\/" here/],
    ['[{"hostname": "a"}]', /"hostName" takes/],
    ['[{"hostName": "a", "adminState": "decommissioned"}]', /"adminState" takes NORMAL/],
    ['[{"hostName": "a"},\n]', /f:2: JSON cannot have "]" here/],
    ['[{"hostName": "a"}', /no closing/],
    ['[{"hostName": "a', /closing brace/],
    ['{"hostName": "a"},{"hostName": "b"}', /cannot have ","/],
    ["[{hostName: 'a'}]", /not valid JSON/],
  ])("is refused as %j", (text, message) => {
    expect(() => readHostsFile(text, { file: "f" })).toThrow(message);
  });
});

describe("any hosts file", () => {
  const STATE = fc.constantFrom("NORMAL", "DECOMMISSIONED", "IN_MAINTENANCE");
  const ENTRY = fc.record(
    {
      adminState: STATE,
      hostName: fc.constantFrom("dn1", "192.0.2.1", "dn2.example", "192.0.2.3", "x"),
      maintenanceExpireTimeInMS: fc.constantFrom(5, 5000),
      port: fc.constantFrom(0, 9866, 9867),
      upgradeDomain: fc.constantFrom("a", '}", {'),
    },
    { requiredKeys: ["hostName"] },
  );
  const FILE = fc.tuple(fc.array(ENTRY, { maxLength: 6 }), fc.nat(3)).map(([entries, style]) => ({
    form: style === 3 ? "plain" : "json",
    text: [
      JSON.stringify(entries),
      JSON.stringify(entries, null, 2),
      entries.map((entry) => JSON.stringify(entry)).join("\n"),
      entries
        .map(({ hostName, port }) => (port ? `${hostName}:${port}\n` : `${hostName} `))
        .join(""),
    ][style],
  }));
  const attempt = (work) => {
    try {
      return work();
    } catch (error) {
      return isTopoError(error) ? error.code : error;
    }
  };

  it("ends with the named hosts in the state and the others as they were, or is refused", () => {
    let edited = 0;
    const property = fc.property(
      FILE,
      fc.subarray(cluster),
      STATE,
      ({ text, form }, hosts, state) => {
        const before = statesIn(text, form);
        fc.pre(!before.includes(undefined));
        const edit = (input) => set(input, hosts, state, { form, until: 2000 });
        const after = attempt(() => edit(text));
        fc.pre(after !== "conflicting-host" && after !== "unknown-format");
        edited++;
        expect(statesIn(after, form)).toEqual(
          cluster.map((one, at) => (hosts.includes(one) ? state : before[at])),
        );
        expect(edit(after)).toBe(after);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
    expect(edited).toBe(3000);
  });

  it("is read as JSON.parse reads it when it is damaged, or refused", () => {
    const damage = fc.tuple(fc.nat(200), fc.nat(3), fc.constantFrom("", ...'{}[]",:\\ 1'));
    const property = fc.property(fc.array(ENTRY), damage, (entries, [at, cut, put]) => {
      const whole = JSON.stringify(entries);
      const text = `[${whole.slice(1, at + 1)}${put}${whole.slice(at + 1 + cut)}`;
      const found = attempt(() => readHostsFile(text, { form: "json" }).entries.map((e) => e.host));
      const wanted = attempt(() => JSON.parse(text).map(({ hostName }) => hostName));
      expect([wanted, "invalid-json", "unknown-format"]).toContainEqual(found);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

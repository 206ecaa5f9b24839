import { execFileSync } from "node:child_process";
import { isTopoError } from "@topo/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  createInventory,
  diffInventories,
  expandHostlist,
  foldHostlist,
  readHostList,
  readInventory,
  writeInventory,
} from "../src/index";
import { jsonOf, pathsOf } from "./support";

const READ_BACK = [
  "table",
  "hadoop-table",
  "json",
  "csv",
  "ambari",
  "cloudera",
  "cassandra",
  "slurm",
];
const convert = async (text, format, options) =>
  writeInventory(await readInventory(text), format, options);

const hostsOf = (word, depth) =>
  fc
    .array(
      fc.record({
        stem: word,
        levels: fc.array(word, { minLength: depth, maxLength: depth }),
        addressCount: fc.nat(2),
        isNamed: fc.boolean(),
      }),
      { minLength: 1, maxLength: 8 },
    )
    .map((hosts) =>
      hosts.map(({ stem, levels, addressCount, isNamed }, i) => {
        const addresses = [`192.0.2.${i}`, `2001:db8::${i}`].slice(0, addressCount);
        const name = isNamed || addressCount === 0 ? `${stem}${i}` : addresses[0];
        return { name, addresses, location: `/${levels.join("/")}` };
      }),
    );

describe.each(READ_BACK)("%s", (format) => {
  const roundTrip = async (hosts) => {
    const before = createInventory(hosts);
    const { text, losses } = await writeInventory(before, format);
    return { before, after: await readInventory(text), losses };
  };

  it("gives back the same answer for each key that it holds", async () => {
    const depths = format === "cassandra" ? fc.constant(2) : fc.integer({ min: 1, max: 4 });
    const word = fc.constantFrom("a", "b", "R", "x_", "n0");
    const property = fc.asyncProperty(
      depths.chain((depth) => hostsOf(word, depth)),
      async (hosts) => {
        const { before, after } = await roundTrip(hosts);
        // With one key a row, hosts that lack a name beside hosts that lack an address look like pairs.
        const mayLookPaired =
          !["table", "json", "csv", "slurm"].includes(format) &&
          hosts.some(({ addresses }) => addresses.length === 0);
        const isExcused = ({ code }) => mayLookPaired && code.endsWith("paired-rows");
        expect(after.findings.filter((finding) => !isExcused(finding))).toEqual([]);
        for (const { name, addresses, location } of before.hosts) {
          const keys = {
            slurm: [name],
            cassandra: addresses.length > 0 ? addresses : [name],
            ambari: [name, ...addresses.slice(0, 1)],
          }[format] ?? [name, ...addresses];
          for (const key of keys) expect(after.locate(key)).toBe(location);
        }
        if (["table", "json", "csv", "slurm"].includes(format)) {
          expect(pathsOf(after).sort()).toEqual(pathsOf(before).sort());
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("keeps awkward text, or says that it cannot", async () => {
    const word = fc
      .string({
        unit: fc.constantFrom(..."aé机 '\"\\#;,=:|<&$%[]{+-@!"),
        minLength: 1,
        maxLength: 3,
      })
      .filter((text) => text === text.trim());
    let written = 0;
    const property = fc.asyncProperty(hostsOf(word, 2), async (all) => {
      const hosts = all.slice(0, 2).map((host) => ({ ...host, addresses: [] }));
      const before = createInventory(hosts);
      const result = await writeInventory(before, format).catch((error) => error);
      if (isTopoError(result))
        return void expect(result.code).toMatch(/cannot-convert|conflicting-host/);
      written++;
      const after = await readInventory(result.text);
      const isRespelled = result.losses.some((loss) => loss.includes("every location"));
      for (const { name, location } of before.hosts) {
        expect(after.locate(name)).toEqual(isRespelled ? expect.any(String) : location);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 600 });
    expect(written).toBeGreaterThan(30);
  });
});

describe("what a format cannot hold", () => {
  const host = {
    name: "a1",
    location: "/d/r",
    addresses: ["192.0.2.1"],
    aliases: ["b1"],
    weight: 2.5,
    storageTypes: ["SSD"],
    inService: false,
    upgradeDomain: "=u",
  };
  const rich = {
    version: 1,
    default: "/d/x",
    networks: [{ network: "192.0.2.0/24", location: "/d/n" }],
    hosts: [host],
  };

  it.each(["json", "csv"])("is nothing in %s", async (format) => {
    const { text, losses } = await convert(JSON.stringify(rich), format);
    expect([jsonOf(await readInventory(text)), losses]).toEqual([rich, []]);
  });

  it("is listed", async () => {
    const { losses } = await convert(JSON.stringify(rich), "slurm");
    const lost = [
      "addresses",
      "aliases",
      "weights",
      "storage types",
      "service states",
      "upgrade domains",
      "CIDR rows",
      "a default",
    ];
    expect(losses.map((loss) => /hold (.*);/.exec(loss)[1])).toEqual(lost);
  });

  it("is flattened for Cassandra, in a way that diff sees through", async () => {
    const table = "192.0.2.1 /d/hall/r1\n";
    const { text, losses } = await convert(table, "cassandra");
    expect([text, losses]).toEqual([
      "192.0.2.1=d:hall-r1\n",
      [expect.stringContaining("/d/hall-r1")],
    ]);
    expect(diffInventories(await readInventory(table), await readInventory(text)).differs).toBe(
      false,
    );
  });

  it.each([
    ["cassandra", "a1 /d/a-b/c\nb1 /d/a/b-c"],
    ["slurm", "a1 /a-b/c\nb1 /a/b-c"],
    ["kubernetes", "a1 /r+1\nb1 /r*1"],
    ["table", "k1:1 (id: 1 rack: a) -> (\nk1:2 (id: 2 rack: b) -> ("],
    ["workers", "$(reboot) /r1"],
  ])("is refused where %s would come out wrong", async (format, text) => {
    await expect(convert(text, format)).rejects.toMatchObject({ code: "cannot-convert" });
  });
});

it("keeps a formula text in a spreadsheet", async () => {
  expect((await convert("=1+1 /r1", "csv")).text).toBe("name,location,address\n'=1+1,/r1,\n");
});

it("keeps a name one word in a shell", async () => {
  const { text } = await convert("a'$(id);b /east/r1", "kubernetes", {
    labels: ["x.example/site", "rack"],
  });
  const words = execFileSync("sh", ["-c", `kubectl() { printf '%s\\n' "$@"; }\n${text}`], {
    encoding: "utf8",
  });
  expect(words).toBe("label\nnode\na'$(id);b\n--overwrite\nx.example/site=east\nrack=r1\n");
});

it("writes each machine once as a worker, and each broker's rack as a property", async () => {
  const brokers = "k1:1 (id: 1 rack: Zürich) -> (\nk1:2 (id: 2 rack: Zürich) -> (";
  expect(readHostList((await convert(brokers, "workers")).text)).toEqual(["k1"]);
  expect((await convert(brokers, "kafka")).text).toContain(
    "# k1:2 (broker 2)\nbroker.rack=Z\\u00fcrich\n",
  );
});

it("folds host names into ranges that expand to the same names", () => {
  const names = fc.array(fc.stringMatching(/^[nm]0?[0189]{0,2}(\.x)?$/));
  fc.assert(
    fc.property(names, (list) => void expect(expandHostlist(foldHostlist(list))).toEqual(list)),
    { seed: 1, numRuns: 1000 },
  );
  expect(foldHostlist(["n08", "n09", "n10", "n12", "m1"])).toBe("n[08-10,12],m1");
});

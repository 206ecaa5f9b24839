import { readInventory } from "@topo/inventory";
import { describe, expect, it } from "vitest";
import {
  byAddress,
  chain,
  inventoryResolver,
  openTable,
  scriptResolver,
  templateResolver,
  txtResolver,
  withCache,
  withFallback,
} from "../src/index";
import { fakeDns, fakeResolver, fileWith, scriptWith } from "./support";

// Every resolver is set up to know these hosts, whose names break tables made of plain objects.
const HOSTS = {
  "dn1.r1.d1.test": "/d1/r1",
  "dn2.r2.d1.test": "/d1/r2",
  "__proto__.constructor.d2.test": "/d2/constructor",
};
const NAMES = Object.keys(HOSTS);
const STRANGERS = ["dn9.elsewhere", "constructor", "toString", "192.0.2.9", "a b"];

const rows = Object.entries(HOSTS);
const TABLE = rows.map((row) => row.join(" ")).join("\n");
const SCRIPT = `for host do case $host in
${rows.map(([name, location]) => `${name}) echo ${location}/ ;;`).join("\n")}
*) echo /default-rack ;; esac; done`;

const outage = () => Promise.reject(new Error("outage"));
const brokenDns = { addresses: outage, names: outage, texts: outage };
const broken = { resolve: outage };
const quiet = { onFallback() {} };

const subjects = {
  table: {
    make: () => openTable(fileWith("table", TABLE), { watch: false }),
    failing: () => openTable(fileWith("table", TABLE), { watch: false, dns: brokenDns }),
  },
  "inventory with DNS matching": {
    make: async () => inventoryResolver(await readInventory(TABLE), { dns: fakeDns() }),
    failing: async () => inventoryResolver(await readInventory(TABLE), { dns: brokenDns }),
  },
  script: {
    make: () => scriptResolver(scriptWith(SCRIPT), { batchSize: 40 }),
    failing: () => scriptResolver(scriptWith("exit 1")),
  },
  "DNS TXT": {
    make: () => txtResolver({ dns: fakeDns({}, HOSTS) }),
    failing: () => txtResolver({ dns: brokenDns }),
  },
  "DNS template": {
    make: () => templateResolver("{host}.{rack}.{dc}.test", { dns: fakeDns() }),
    failing: () => templateResolver("{host}.{rack}.{dc}.test", { dns: brokenDns }),
  },
  cache: {
    make: () => withCache(fakeResolver(HOSTS), { max: 2 }),
    failing: () => withCache(broken),
  },
  chain: {
    make: () => chain(rows.map((row) => fakeResolver(Object.fromEntries([row])))),
    failing: () => chain([broken, fakeResolver({ "192.0.2.9": "/d1/r1" })]),
  },
  byAddress: {
    make: () => byAddress(fakeResolver(HOSTS), { dns: fakeDns() }),
    failing: () => byAddress(broken, { dns: fakeDns() }),
  },
  fallback: {
    make: () => withFallback(fakeResolver(HOSTS), quiet),
    failing: () => withFallback(broken, quiet),
    unknown: "/default-dc/default-rack",
  },
};

describe.each(Object.entries(subjects))("%s", (_, { make, failing, unknown }) => {
  it("gives one normalised location for each name, in order, repeats included", async () => {
    const names = Object.freeze(
      Array.from({ length: 100 }, (_, i) => NAMES[((i * i + i / 2) % 3) | 0]),
    );
    expect(await (await make()).resolve(names)).toEqual(names.map((name) => HOSTS[name]));
  });

  it("answers an empty list", async () => {
    expect(await (await make()).resolve([])).toEqual([]);
  });

  it("keeps the place of an unknown host", async () => {
    const answers = await (await make()).resolve([...STRANGERS, NAMES[0]]);
    expect(answers).toStrictEqual([...STRANGERS.map(() => unknown), "/d1/r1"]);
  });

  it("keeps concurrent look-ups apart", async () => {
    const resolver = await make();
    const names = [...NAMES, ...NAMES];
    const answers = await Promise.all(names.map((name) => resolver.resolve([name])));
    expect(answers).toEqual(names.map((name) => [HOSTS[name]]));
  });

  it("rejects when its source fails", async () => {
    await expect((await failing()).resolve(["192.0.2.9"])).rejects.toThrow(/outage|status 1/);
  });
});

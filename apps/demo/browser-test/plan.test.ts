import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { byteSize } from "topo-internal";
import { expect, test } from "vitest";
import { findOnMap } from "./browser.mjs";
import { asOnThePage, commandWith } from "./command";
import { openPage } from "./demo-page";
import { EXAMPLE_RACKS_WITH_A_FAILED_HOST, example, fixture, fixtureBytes } from "./recording";

const KAFKA = {
  "topics.txt": example("kafka-grown/topics.txt"),
  "brokers.txt": example("kafka-grown/brokers.txt"),
  "log-dirs.txt": example("kafka-grown/log-dirs.txt"),
};
const KAFKA_PLAN = "plan topics.txt --brokers brokers.txt --log-dirs log-dirs.txt";

/** The page's sentences, loads and files must be those of this command line. */
async function expectSamePlan(demo, topo, args) {
  const plan = await topo.json(`${args} --out out`);
  const loads = plan.hosts.map(({ before, after }) =>
    [before, after].map(({ replicas }) => replicas.toLocaleString("en-US")).join(" → "),
  );
  const shownLoads = async () => Object.values(await demo.chart(/Each (host|broker)/)).sort();
  await expect.poll(shownLoads).toEqual(loads.sort());
  const region = demo.page.getByRole("region", { name: "The plan" });
  expect(await region.locator(".figure.good").count()).toBe(Number(plan.feasible));
  for (const { message } of [...plan.obstacles, ...plan.warnings]) {
    await demo.shows(asOnThePage(message), region);
  }
  const { output, errors } = await topo.streams(args);
  const sentences = (output + errors).match(/^(?:.*\.| {2}Stage \d.*)$/gm);
  expect(sentences).not.toBeNull();
  for (const sentence of sentences) {
    await demo.shows(asOnThePage(sentence.trim().replace(/^warning: /, "")), region);
  }
  expect(await region.innerText()).not.toMatch(/`\w+`/);

  const folder = join(topo.cwd, "out");
  const names = readdirSync(folder);
  const written = names.map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  const isOffered = await demo.page.getByRole("button", { name: "Download the plan" }).isVisible();
  const zipped = isOffered ? unzipSync(await demo.download("Download the plan")) : {};
  const downloaded = Object.entries(zipped).map(([name, bytes]) => [name, strFromU8(bytes)]);
  expect(Object.fromEntries(downloaded)).toEqual(Object.fromEntries(written));
  return plan;
}

async function openKafkaExample() {
  const demo = await openPage();
  await demo.step("Plan");
  await demo.press("Try the Kafka example");
  return demo;
}

test("a visitor with no files sees a plan on the map", async () => {
  const demo = await openKafkaExample();
  const plan = await expectSamePlan(demo, commandWith(KAFKA), KAFKA_PLAN);
  expect(plan.moves.length).toBeGreaterThan(0);
  await demo.shows(new RegExp(`${plan.moves.length} replicas to copy.* lower bound`));
  await demo.page.mouse.move(...(await findOnMap(demo.page, "broker 7")));
  await demo.shows(/replicas 0 → \d\d/, demo.map);
  await demo.choose("Load shown", "bytes");
  expect((await demo.chart("Each broker"))["broker 7"]).toMatch(/^0 B → .* GiB$/);
  await demo.expectAccessible();
});

test("a rack is retired, with the settings that are asked for", async () => {
  const demo = await openKafkaExample();
  await demo.shows("to copy");
  await demo.clickOnMap("rack /a");
  await demo.panel.getByLabel("bytes", { exact: true }).check();
  await demo.page.getByLabel("Throttle").fill("50");
  const args = `${KAFKA_PLAN} --drain /a --balance bytes --throttle 50MiB`;
  await demo.shows("50.0 MiB/s");
  await expectSamePlan(demo, commandWith(KAFKA), args);
});

test("a row typed into the broker list is a new broker", async () => {
  const demo = await openKafkaExample();
  const row = "k10.example:9092 (id: 10 rack: a)";
  await demo.shows("to copy");
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type(row);
  const topo = commandWith({ ...KAFKA, "brokers.txt": KAFKA["brokers.txt"] + row });
  await expectSamePlan(demo, topo, KAFKA_PLAN);
  expect((await demo.chart("Each broker"))["broker 10"]).toMatch(/^0 → [1-9]/);

  await demo.page.reload();
  await expect.poll(() => demo.chart("Each broker")).toHaveProperty("broker 10");
});

test("a recorded Kafka with brokers down shows what stands in the way", async () => {
  const files = {
    "topics.txt": fixture("kafka-4.4.0/unwell-topics.txt"),
    "brokers.txt": fixture("kafka-4.4.0/unwell-brokers.txt"),
  };
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll(files);
  await demo.page.getByLabel("New replication factor").fill("9");
  const args = "plan topics.txt --brokers brokers.txt --replication 9";
  await demo.shows("NOT FEASIBLE");
  expect((await expectSamePlan(demo, commandWith(files), args)).obstacles).not.toEqual([]);
});

test.each([
  ["dn4", true],
  ["/east", false],
])("the decommission of %s from HDFS is feasible: %s", async (target, feasible) => {
  const files = { "fsck.txt": example("fsck.txt"), "report.txt": example("hdfs/report.txt") };
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll(files);
  await demo.page.getByRole("region", { name: "The plan" }).waitFor();
  await demo.shows("9 hosts", demo.map);
  await demo.search(target);
  const args = `plan fsck.txt --report report.txt --drain ${target}`;
  expect((await expectSamePlan(demo, commandWith(files), args)).feasible).toBe(feasible);
});

test("a large recorded HDFS listing is planned, and gives a table to add hosts to", async () => {
  const files = { "fsck.txt.gz": fixtureBytes("hdfs-3.5.0/large.txt.gz") };
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll(files);
  await demo.shows(" 7 hosts in", demo.map);
  await expectSamePlan(demo, commandWith(files), "plan fsck.txt.gz");

  await demo.panel.getByText("Add a host").click();
  await demo.press("Add or move hosts in a table");
  await demo.shows("Racks of the listing", demo.table);
  const rack = (await demo.editor.locator(".cm-line").nth(1).innerText()).split(/\s+/).at(-1);
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type(`192.0.2.99 ${rack}`);
  await demo.shows(" 8 hosts in", demo.map);
  await expect.poll(async () => (await demo.chart("Each host"))["192.0.2.99"]).toMatch(/0 → [1-9]/);
});

test("a plan's settings and marks end with its listing", async () => {
  const demo = await openKafkaExample();
  await demo.press("Retire a rack");
  await demo.page.getByLabel("New replication factor").fill("2");
  await demo.shows("to delete");
  await demo.drop("fsck.txt", example("fsck.txt"));
  await demo.shows(/Retire a rack.* balancer/);
  expect(await demo.map.innerText()).not.toContain("log-dirs.txt");
});

test("a table's row in the broker list is a finding, and Plan's control adds a broker", async () => {
  const demo = await openKafkaExample();
  await demo.shows("to copy");
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type("k10.example /a");
  await demo.shows("not a broker", demo.editor);
  await demo.deleteLine("k10.example /a");

  await demo.addHost("k1.example", "/a");
  await demo.shows("k1.example is in Kafka with uneven brokers already");
  await demo.addHost("k10.example", "/a");
  const row = "k10.example:9092 (id: 10 rack: a)\n";
  await demo.shows(row.trim(), demo.editor);
  const topo = commandWith({ ...KAFKA, "brokers.txt": KAFKA["brokers.txt"] + row });
  await expectSamePlan(demo, topo, KAFKA_PLAN);
  await demo.expectAccessible();
});

test("hosts keep their names in the table that is made of a listing and its report", async () => {
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll({ "fsck.txt": example("fsck.txt"), "report.txt": example("hdfs/report.txt") });
  await expect.poll(() => demo.chart("Each host")).toHaveProperty("dn4");
  const before = await demo.chart("Each host");
  await demo.panel.getByText("Add a host").click();
  await demo.press("Add or move hosts in a table");
  await demo.shows(" dn1 /east/rack1", demo.editor);
  await demo.shows("Racks: Racks of the listing", demo.map);
  await demo.settled();
  await expect.poll(() => demo.chart("Each host")).toEqual(before);
});

test("a host is added to a spreadsheet's hosts, which keep their states", async () => {
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll({
    "fsck.txt": example("fsck.txt"),
    "hosts.csv": EXAMPLE_RACKS_WITH_A_FAILED_HOST,
  });
  await demo.addHost("dn10", "/east/rack1");
  await demo.shows("dn10 is no IP address");
  await demo.addHost("192.0.2.99", "/eu/east/rack1");
  await demo.shows("not at the depth of the other racks, such as /east/rack1");
  await demo.addHost("192.0.2.99", "/east/rack1");
  await demo.shows(/Racks: hosts.csv as JSON.* 10 hosts in 3 racks/, demo.map);
  await demo.step("Fail");
  await demo.shows(/out.of.service: dn2/);
});

test("leadership is taken off a broker, and new replicas go to a chosen one", async () => {
  const demo = await openKafkaExample();
  const topo = commandWith(KAFKA);
  await demo.choose("Click a broker", "take leadership off it");
  await demo.clickOnMap("broker 1");
  await demo.shows("nothing to copy");
  expect((await demo.chart("Each broker"))["broker 1"]).toBe("30 → 0");
  await demo.choose("Load shown", "replicas");
  await expectSamePlan(demo, topo, `${KAFKA_PLAN} --demote 1`);
  await demo.press("Give leadership back to broker 1");

  await demo.choose("Click a broker", "send new replicas only there");
  await demo.clickOnMap("broker 7");
  await demo.choose("Click a broker", "retire it");
  await demo.clickOnMap("broker 1");
  await demo.shows(/To retire ✕ broker 1 .* Targets of new replicas ✕ broker 7/);
  await expectSamePlan(demo, topo, `${KAFKA_PLAN} --drain 1 --to 7`);
  await demo.expectAccessible();
});

test("a broker is added beside a rack table, with its rack in any spelling", async () => {
  const rows = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((id) => `k${id}.example /dc1/${"cab"[id % 3]}\n`);
  const racks = `${rows.join("")}k13.example /dc1/c\n`;
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll({ ...KAFKA, "racks.txt": racks });
  const added = [
    ["k11.example:9093", "b", "", "k11.example:9093 (id: 10 rack: b)"],
    ["k12.example", "d", "40", "k12.example:9092 (id: 40 rack: d)"],
    ["k13.example", "/dc1/c", "13", "k13.example:9092 (id: 13 rack: c)"],
  ];
  for (const [index, [host, rack, id]] of added.entries()) {
    await demo.addHost(host, rack, { "Its id": id });
    await demo.shows(` ${10 + index} hosts in`, demo.map);
  }
  await demo.addHost("k14.example:port", "a");
  await demo.shows("Write the host as");
  await demo.addHost("k14.example", "a", { "Its id": "4" });
  await demo.shows("There is a broker 4 already");

  const files = {
    ...KAFKA,
    "brokers.txt": KAFKA["brokers.txt"] + added.map((one) => `${one[3]}\n`).join(""),
    "racks.txt": `${racks}k11.example /dc1/b\nk12.example /dc1/d\n`,
  };
  await expectSamePlan(demo, commandWith(files), `${KAFKA_PLAN} --table racks.txt`);
  expect(String(await demo.download("Save"))).toBe(files["racks.txt"]);
  await demo.choose("Example", "brokers.txt (edited)");
  expect(String(await demo.download("Save"))).toBe(files["brokers.txt"]);
});

const HDFS = { "fsck.txt": example("fsck.txt"), "report.txt": example("hdfs/report.txt") };

test("added hosts take their peers' size or a stated one, and a yes says that it rests on them", async () => {
  const demo = await openPage();
  const answer = demo.panel.locator(".figure");
  await demo.step("Plan");
  await demo.dropAll(HDFS);
  await demo.shows("9 hosts", demo.map);
  await demo.search("/west");
  await demo.shows(/^NO/, answer);
  for (const n of [1, 2, 3]) {
    await demo.addHost(`192.0.2.10${n}:9866`, `/north/rack${n}`);
    await demo.shows(` ${9 + n} hosts in`, demo.map);
  }
  await demo.shows(/^YES.* rests on 3 hosts .* 1.0 GiB each/, answer);
  const topo = commandWith({ ...HDFS, racks: await demo.download("Save") });
  const args = "plan fsck.txt --report report.txt --table racks --drain /west";
  await expectSamePlan(demo, topo, args);

  await demo.page.getByLabel("Capacity").fill("0.125");
  await demo.shows(/^YES.* rests on 3 hosts .* 128.0 MiB each/, answer);
  await expectSamePlan(demo, topo, `${args} --capacity 128MiB`);
});

test("hosts are stopped for a while", async () => {
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll(HDFS);
  await demo.choose("Click a host", "stop it for a while");
  await demo.search("dn4");
  await demo.shows("“Hours of maintenance”");
  await demo.page.getByLabel("Hours of maintenance").fill("2");
  await demo.shows("YES");
  const args = "plan fsck.txt --report report.txt --maintain dn4 --for 2h";
  await expectSamePlan(demo, commandWith(HDFS), args);
});

test("disks are evened out and emptied", async () => {
  // Each broker gains a second log directory, with nothing in it.
  const sizes = JSON.parse(KAFKA["log-dirs.txt"].slice(KAFKA["log-dirs.txt"].indexOf("{")));
  for (const { logDirs } of sizes.brokers) {
    logDirs[0].logDir = "/data1";
    logDirs.push({ logDir: "/data2", error: null, partitions: [] });
  }
  const files = { ...KAFKA, "log-dirs.txt": JSON.stringify(sizes) };
  const topo = commandWith(files);
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll(files);
  await demo.panel.getByLabel("disks", { exact: true }).check();
  await expectSamePlan(demo, topo, `${KAFKA_PLAN} --balance disks`);
  expect((await demo.chart("Each disk"))["1:/data2"]).toMatch(/^0 B → .* GiB$/);

  await demo.panel.getByLabel("disks", { exact: true }).uncheck();
  await demo.page.getByLabel("Disks to empty").fill("4:/data1");
  await expect.poll(async () => (await demo.chart("Each disk"))["4:/data1"]).toMatch(/GiB → 0 B$/);
  await expectSamePlan(demo, topo, `${KAFKA_PLAN} --drain 4:/data1`);
});

test("traffic is shown and evened out, once a file gives the rates", async () => {
  const rates = "\uFEFFTopic;Partition;Bytes per second\r\norders;;9000000\r\nclicks;;24000000\r\n";
  const demo = await openPage();
  await demo.step("Plan");
  await demo.dropAll(KAFKA);
  await demo.panel.getByLabel("traffic", { exact: true }).check();
  await demo.shows("bytes_per_second (“Open a file”)");
  await demo.drop("rates.csv", rates);
  await demo.shows("Rates: rates.csv", demo.map);
  const args = `${KAFKA_PLAN} --rates rates.csv --balance traffic`;
  const plan = await expectSamePlan(demo, commandWith({ ...KAFKA, "rates.csv": rates }), args);
  await demo.choose("Load shown", "traffic in");
  const taken = plan.traffic.hosts.find(({ name }) => name === "7").after.in;
  expect((await demo.chart("Each broker"))["broker 7"]).toBe(`0 B/s → ${byteSize(taken)}/s`);
  await demo.expectAccessible();
});

// The same files go through the command and the page, and the answers must be the same.
import { expect, test } from "vitest";
import { asOnThePage, commandWith } from "./command";
import { openPage } from "./demo-page";
import { EXAMPLE_RACKS_WITH_A_FAILED_HOST, example, fixture, fixtureBytes } from "./recording";

const figure = (count) => count.toLocaleString("en-US");

const exampleUnder = (path) =>
  example("fsck.txt")
    .replace("for path / ", `for path ${path} `)
    .replace("path '/'", `path '${path}'`)
    .replace(/^\//gm, `${path}/`);

/** Each file is named after the flag that gives it to the command. */
const CLUSTERS = {
  "a large recorded HDFS": { listing: fixtureBytes("hdfs-3.5.0/large.txt.gz") },
  "an HDFS with a rack down": {
    listing: fixture("hadoop2/rack-down/fsck-locations.txt"),
    report: fixture("hadoop2/rack-down/report.txt"),
  },
  "one directory with open files": { listing: fixture("hadoop3/open.txt") },
  "two directories": { listing1: exampleUnder("/a"), listing2: exampleUnder("/b") },
  "a table with a failed host": {
    listing: example("fsck.txt"),
    table: EXAMPLE_RACKS_WITH_A_FAILED_HOST,
  },
  "a table that lacks a host": {
    listing: example("fsck.txt"),
    table: example("topology.data").replace(/.*dn4.*\n/, ""),
  },
  "a recorded Kafka": {
    listing: fixture("kafka-4.4.0/well-topics.txt"),
    brokers: fixture("kafka-4.4.0/well-brokers.txt"),
  },
  "a recorded Kafka with brokers down": {
    listing: fixture("kafka-4.4.0/unwell-topics.txt"),
    brokers: fixture("kafka-4.4.0/unwell-brokers.txt"),
  },
};

const argumentsFor = (files) =>
  Object.keys(files)
    .map((name) => (name.startsWith("listing") ? name : `--${name} ${name}`))
    .join(" ");

async function expectMessages(demo, region, notices) {
  for (const { message } of notices) await demo.shows(asOnThePage(message), region);
  expect(await region.locator(".notice.warning:not(:has(strong))").count()).toBe(notices.length);
  expect(await region.innerText()).not.toMatch(/`\w+`/);
}

test.each(Object.entries(CLUSTERS))("the audit and failures of %s", async (_, files) => {
  const topo = commandWith(files);
  const audit = `audit ${argumentsFor(files)}`;
  const demo = await openPage();
  await demo.dropAll(files);

  const now = demo.page.getByRole("region", { name: "The cluster now" });
  const report = await topo.json(audit);
  const counts = [report.misReplicated, report.underReplicated, report.missing].map(figure);
  await demo.shows(
    `${counts[0]} mis-replicated ${counts[1]} under-replicated ${counts[2]} missing`,
  );
  const verdict = await now.locator(".notice span").nth(1).innerText();
  expect(await topo.text(audit)).toContain(verdict);
  await expectMessages(demo, now, report.warnings);
  const losses = Object.entries(report.lostIfRackFails).map(([rack, n]) => [rack, figure(n)]);
  expect(await demo.chart("Lost if one rack fails")).toEqual(Object.fromEntries(losses));

  const region = demo.page.getByRole("region", { name: "The failure" });
  const hosts = report.hosts.map(({ name }) => name);
  for (const target of [...Object.keys(report.lostIfRackFails), hosts[0], hosts.at(-1)]) {
    await demo.search(target);
    await demo.shows(/YES|NO/, region);
    const { failure } = await topo.json(`${audit} --fail ${target}`);
    const answer = (await region.locator(".figure").innerText()).replace(/\s+/g, " ");
    expect(await topo.text(`${audit} --fail ${target}`)).toContain(answer);
    expect(answer.includes("YES")).toBe(failure.safe);
    await expectMessages(demo, region, failure.doubts);
    await demo.press("Restore all");
  }
});

test.each([
  ["faulty rows", example("faulty.data")],
  ["a byte-order mark", `\uFEFF${example("topology.data")}`],
  ["UTF-16", Buffer.from("\uFEFF192.0.2.1 /r1\r\n192.0.2.2 /r2\r\n", "utf16le")],
  ["a placeholder rack", "192.0.2.1 /r1\n192.0.2.2 /r2\n192.0.2.3 /default-rack\n"],
])("the findings in a table with %s", async (_, table) => {
  const { findings } = await commandWith({ table }).json("check --table table");
  expect(findings).not.toEqual([]);
  const demo = await openPage({ viewport: { width: 1440, height: 1600 } });
  await demo.drop("table", table);
  for (const { code, message, fix } of findings) {
    await demo.shows(asOnThePage(`${code} ${message} ${fix}`), demo.editor);
  }
  expect(await demo.editor.locator(".note").count()).toBe(findings.length);
});

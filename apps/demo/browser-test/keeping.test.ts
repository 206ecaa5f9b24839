// What the user gave the page is kept, or the page says that it was not.
import { expect, test } from "vitest";
import { asOnThePage, commandWith } from "./command";
import { openPage } from "./demo-page";
import { example, fixture, recording } from "./recording";

const WELL = {
  "topics.txt": fixture("kafka-4.4.0/well-topics.txt"),
  "brokers.txt": fixture("kafka-4.4.0/well-brokers.txt"),
};
/** Its topics have no ids. */
const GROWN = {
  "topics.txt": example("kafka-grown/topics.txt"),
  "brokers.txt": example("kafka-grown/brokers.txt"),
};

const latin1 = (text) => Buffer.from(text, "latin1");

test("a file that is not UTF-8 is saved with the bytes that it came with", async () => {
  const high = String.fromCharCode(...Array.from({ length: 128 }, (_, byte) => 128 + byte));
  const sheet = `host,rack,owner\r\na,/r1,Jürgen\r\nb,/r2,${high}\r\n`;
  const demo = await openPage();
  await demo.drop("hosts.csv", latin1(sheet));
  await demo.shows("Jürgen", demo.editor);
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.insertText("c,/r2,Zoë");
  await demo.page.reload();
  await demo.shows("3 hosts in 2 racks", demo.map);
  expect(await demo.download("Save")).toEqual(latin1(`${sheet}c,/r2,Zoë`));

  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.insertText("ł");
  await demo.shows('cannot be saved with "ł"', demo.editor);
  expect(await demo.page.getByRole("button", { name: "Save" }).isDisabled()).toBe(true);

  const racks = latin1("host,rack\na,/r1\nb,/münchen\n");
  const { findings } = await commandWith({ racks }).json("check --table racks");
  await demo.drop("racks.csv", racks);
  await demo.shows(asOnThePage(findings[0].message), demo.editor);
});

test("a table too large for a reload is named, and takes no other with it", async () => {
  const demo = await openPage();
  demo.page.on("dialog", (dialog) => dialog.accept());
  await demo.paste("a /r1\n");
  await demo.page.reload();
  await demo.shows("1 host in", demo.map);
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.insertText("b /r2\n");
  await demo.drop("large.txt", `c 01\n${`# ${"x".repeat(1000)}\n`.repeat(6000)}`);
  await demo.setPrefix("large.txt", "/rack-");
  await demo.page.reload();
  await demo.shows("no room to keep large.txt", demo.map);
  await demo.choose("Example", "Pasted table (edited)");
  await demo.shows("2 hosts in 2 racks", demo.map);
});

test("undo stays in its table, though an earlier one had the same text", async () => {
  const demo = await openPage();
  await demo.paste("a /r1\nb /r2\n");
  await demo.shows("2 hosts", demo.map);
  await demo.choose("Example", "Two data centres");
  await demo.set("Table", "Default location", "/east/spare");
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type("x");
  await demo.shows("1 error", demo.table);
  await demo.page.keyboard.press("ControlOrMeta+z");
  await demo.shows(/^Two data centres .*No findings.* Table settings \(1\)/, demo.table);

  await demo.paste("c /r1\n");
  await demo.page.keyboard.press("ControlOrMeta+z");
  await demo.shows(/^Two data centres .* Table settings \(1\)/, demo.table);
  await demo.page.keyboard.press("ControlOrMeta+y");
  await demo.shows(/^Pasted table \(edited\) #2/, demo.table);
});

test("settings and failed racks stay for a newer listing, and end with another cluster's", async () => {
  const demo = await openPage();
  await demo.dropAll(WELL);
  await demo.set("Listing", "min.insync.replicas", "3");
  await demo.press("Fail a rack");
  await demo.shows(/YES|NO/);
  await demo.settled();
  const before = await demo.panel.innerText();
  await demo.drop("newer.txt", WELL["topics.txt"]);
  await demo.shows(/Listing: newer.txt ✕ Brokers: brokers.txt ✕ Listing settings \(1\)/, demo.map);
  await expect.poll(() => demo.panel.innerText()).toBe(before);

  await demo.dropAll(GROWN);
  await demo.shows(/\(1\).* Kept from the listing before.* “min.insync.replicas”/, demo.map);
  await demo.shows("May 3 brokers stop now");

  await demo.dropAll(WELL);
  await demo.shows("on 6 brokers");
  await demo.drop("other.txt", WELL["topics.txt"].replaceAll("TopicId: ", "TopicId: x"));
  await demo.shows(/Listing settings Close all ▲ Cleared.*replicas”.* the failed hosts/, demo.map);
  await demo.shows("not read with brokers.txt", demo.map);
});

test("a refreshed broker list is not read with another cluster's topics", async () => {
  const demo = await openPage();
  await demo.dropAll(GROWN);
  await demo.shows("on 9 brokers");
  await demo.drop("refreshed.txt", GROWN["brokers.txt"]);
  await demo.shows("Brokers: refreshed.txt", demo.map);
  await demo.drop("other.txt", WELL["topics.txt"]);
  await demo.shows(/not read with refreshed.txt.* Add the broker list/, demo.map);
});

test("the report names its files, and says at its top when it rests on an edit", async () => {
  const demo = await openPage();
  const report = async () => String(await demo.download("Download the report"));
  await demo.dropAll({
    "fsck.txt": recording("fsck-racks.txt"),
    "racks.txt": recording("topology.data"),
  });
  await demo.shows("37 mis-replicated");
  expect(await report()).toContain("Read from: fsck.txt, with racks.txt");
  expect(await report()).not.toContain("Preview");
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.insertText("192.0.2.99 /dc1/rack4");
  await demo.shows("7 hosts in 4 racks", demo.map);
  expect(await report()).toMatch(/<\/header>\s*<p[^>]*><b>Preview.*edits to racks.txt/);
});

test("a filter takes a value with a comma in it", async () => {
  const demo = await openPage();
  const rows = [
    'a,"Ashburn, VA",r1,on',
    'b,"Ashburn, VA",r2,on',
    'c,"Ashburn, VA",r2,off',
    "d,Oslo,r1,on",
  ];
  await demo.drop("hosts.csv", `Host,Site,Rack,Power\n${rows.join("\n")}\n`);
  for (const [filter, hosts] of [
    ["Site=Ashburn, VA", "3 hosts"],
    ["Site=Ashburn, VA, Power=on", "2 hosts"],
    ['Site = "Ashburn, VA",Site=Oslo,', "4 hosts"],
  ]) {
    await demo.set("Table", "Filter", filter);
    await demo.shows(new RegExp(`^(?!.*last good).*${hosts}`), demo.map);
  }
});

test("passing the Kafka example in the menu leaves the step as it was", async () => {
  const demo = await openPage();
  await demo.step("Write");
  await demo.choose("Example", "Kafka with uneven brokers");
  await demo.shows("What would a change move?");
  await demo.choose("Example", "Node groups");
  await demo.shows("for 3 replicas");
});

test("an empty map is not called the last good picture", async () => {
  const demo = await openPage();
  await demo.paste("192.0.2.0/24 /r1\n");
  await demo.shows("There is nothing to draw", demo.map);
  await demo.page.keyboard.type("x");
  await demo.shows(/The table has errors\.$/, demo.map);
});

test("on a phone, a no comes with its reason", async () => {
  const viewport = { width: 360, height: 640 };
  const demo = await openPage({ viewport });
  await demo.dropAll(WELL);
  await demo.shows("on 6 brokers");
  await demo.search("1");
  await demo.search("5");
  const bar = demo.map.locator(".answer-bar");
  await demo.shows(/May 2 brokers stop now.* NO, not safely: .*writes/, bar);
  const { y, height } = await bar.boundingBox();
  expect(y + height).toBeLessThanOrEqual(viewport.height);
});

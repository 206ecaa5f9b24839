import { expect, test } from "vitest";
import { openPage } from "./demo-page";

/** Each finding's code, after the text of the line that it stands below. */
const findings = (demo) =>
  demo.editor.locator(".note").evaluateAll((notes) =>
    notes.map((note) => {
      let line = note;
      while (line?.matches(".note")) line = line.previousElementSibling;
      const code = note.querySelector("strong").textContent.split(" ").at(-1);
      return `${line?.textContent.replace(/ +/g, " ")}: ${code}`;
    }),
  );

test("the good examples have no findings", async () => {
  const demo = await openPage();
  await demo.shows("No findings", demo.table);
  await demo.choose("Example", "Node groups");
  await demo.shows("18 hosts", demo.map);
  await demo.shows("No findings", demo.table);
});

test("a typed mistake shows beside its line, and the last good picture stays", async () => {
  const demo = await openPage();
  await demo.paste("a /d/r1\nb /d/r2\n");
  await demo.shows("2 hosts in 2 racks", demo.map);
  await demo.page.keyboard.type("c /r3");
  await expect.poll(() => findings(demo)).toContain("c /r3: mixed-depth");
  await demo.shows(/last good picture.* 2 hosts in 2 racks/, demo.map);

  await demo.page.keyboard.type("/r1");
  await demo.shows("3 hosts in 3 racks", demo.map);
  expect(await findings(demo)).not.toContain("c /r3/r1: mixed-depth");
  expect(await demo.map.innerText()).not.toContain("last good picture");
});

test("the broken example shows its mistakes, and steps through them", async () => {
  const demo = await openPage();
  await demo.choose("Example", "A broken table");
  await expect
    .poll(() => findings(demo))
    .toEqual(
      expect.arrayContaining([
        "10.0.0.2 /rack1: mixed-depth",
        "10.0.0.4 /east/Rack2: similar-racks",
        "10.0.0.3 /west/rack1: conflicting-host",
        "10.0.0.300 /west/rack1: invalid-address",
        "10.0.0.7: malformed-line",
      ]),
    );
  await demo.expectAccessible();
  await demo.press("Next finding");
  await demo.press("Next finding");
  await demo.shows("Rack2", demo.editor.locator(".cm-activeLine"));
});

test.each([
  ["csv", Buffer.from("\uFEFFHost;Site;Rack\r\na;d1;r1\r\nb;d1;r2\r\nc;d2;r1\r\n", "utf16le")],
  ["ambari", "[network_topology]\na=/d1/r1\nb=/d1/r2\nc=/d2/r1\n"],
  ["json", JSON.stringify({ hosts: [..."abc"].map((name) => ({ name, location: `/${name}` })) })],
  [
    "cloudera",
    `<topology>${[..."abc"].map((name) => `<node name="${name}" rack="/${name}"/>`).join("")}</topology>`,
  ],
])("a dropped %s file replaces the table", async (format, content) => {
  const demo = await openPage();
  await demo.drop("hosts", content, demo.editor);
  await demo.shows("3 hosts in 3 racks", demo.map);
  await demo.shows(`Detected: ${format}`, demo.table);
  expect(await demo.editor.innerText()).not.toContain("dn1");
});

test("a finding names the control that settles it", async () => {
  const demo = await openPage();
  await demo.paste("192.0.2.1 01\n192.0.2.2 02\n");
  await demo.shows("“Prefix” in Table settings", demo.editor);
  expect(await demo.editor.innerText()).not.toContain("--prefix");
  await demo.press("Table settings");
  await demo.page.getByLabel("Prefix").fill("/rack-");
  await demo.shows("2 hosts in 2 racks", demo.map);
  await demo.expectAccessible();
});

test("an empty table and a file that is no table keep the picture", async () => {
  const demo = await openPage();
  await demo.editor.press("ControlOrMeta+a");
  await demo.editor.press("Delete");
  await demo.shows("1 error", demo.table);
  await demo.drop("photo.png", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"));
  await demo.shows(/photo.png ✕ \d+ error/, demo.table);
  await demo.shows(/last good picture.* 36 hosts/, demo.map);
});

test("a table over the size limit is refused", async () => {
  const demo = await openPage();
  const dataTransfer = await demo.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["a /rack\n".repeat(2 ** 23 + 1)], "huge.txt"));
    return transfer;
  });
  await demo.map.dispatchEvent("drop", { dataTransfer });
  await demo.shows(/huge.txt .* 64 MiB at most/, demo.map);
});

test("in 100,000 hosts, search finds an address and an edit keeps the view", async () => {
  const demo = await openPage();
  await demo.choose("Example", "100,000 hosts");
  await demo.shows("100,000 hosts in 2,500 racks", demo.map);
  await demo.search("10.1.134.160");
  await demo.shows("A dn100000 /dc4/rack625");
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type("extra, 10.2.0.1, /dc4/rack625");
  await demo.shows("100,001 hosts", demo.map);
  await demo.clickOnMap("extra");
  await demo.shows("Distance 2 same rack");
});

test("a host with no rack in an export is a finding, and the rest is drawn", async () => {
  const demo = await openPage();
  const node = (name, labels) => ({ kind: "Node", metadata: { name, labels } });
  const zone = (name) => ({ "topology.kubernetes.io/zone": name });
  const items = [node("n1", zone("a")), node("n2", zone("b")), node("n3", {})];
  await demo.drop("nodes.json", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await demo.shows("2 hosts in 2 racks", demo.map);
  await demo.shows(/unmapped-host.*n3/, demo.editor);
});

test("a byte-order mark is a finding until it is deleted", async () => {
  const demo = await openPage();
  await demo.drop("topology.data", "\uFEFF192.0.2.1 /r1\n192.0.2.2 /r2\n");
  await demo.shows("byte-order mark", demo.editor);
  await demo.editor.press("ControlOrMeta+Home");
  await demo.editor.press("Delete");
  await demo.shows("No findings", demo.table);
});

test("a host out of service is drawn as such", async () => {
  const demo = await openPage();
  const pictureWith = async (inService) => {
    const hosts = [
      { name: "a", location: "/r1" },
      { name: "b", location: "/r2" },
      { name: "c", location: "/r2", inService },
    ];
    await demo.drop(`${inService}.json`, JSON.stringify({ hosts }));
    await demo.shows(`${inService}.json ✓`, demo.table);
    await demo.step("Fail");
    return demo.picture();
  };
  expect(await pictureWith(false)).not.toBe(await pictureWith(true));
});

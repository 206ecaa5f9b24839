import { seededRandom } from "@topo/placement";
import { expect, test } from "vitest";
import { openPage } from "./demo-page";

const ROWS = ["a /d/r1", "b /d/r1", "c /d/r2", "d /d/r2"];

test("a row typed key by key between others leaves them as they were", async () => {
  const demo = await openPage();
  await demo.paste(ROWS.join("\n"));
  await demo.goToLine("b /d/r1");
  await demo.page.keyboard.press("Enter");
  let typed = "";
  for (const key of "new /d/r3") {
    await demo.page.keyboard.type(key);
    typed += key;
    // The finding has to be there when the next key comes.
    if (!typed.includes("/")) await demo.shows(`"${typed.trim()}"`, demo.editor);
    expect(await demo.lines()).toEqual(ROWS.toSpliced(2, 0, typed));
  }
  await demo.shows("5 hosts in 3 racks", demo.map);
});

test("random keys among findings give the text that they would in a plain box", async () => {
  const demo = await openPage();
  await demo.page.clock.install();
  await demo.press("Enlarge");
  let text = "a /r1\nb\nc\nd /r2\ne";
  let at = text.length;
  await demo.paste(text);
  const random = seededRandom(7);
  const keys = ["x", "x", "Enter", "Backspace", "Delete", "ArrowLeft", "ArrowLeft", "ArrowRight"];
  for (let count = 0; count < 150; count++) {
    const key = keys[Math.floor(random() * keys.length)];
    await demo.page.keyboard.press(key);
    const [before, after] = [text.slice(0, at), text.slice(at)];
    if (key === "x" || key === "Enter") text = before + (key === "x" ? "x" : "\n") + after;
    if (key === "Backspace") text = before.slice(0, -1) + after;
    if (key === "Delete") text = before + after.slice(1);
    const step = { Delete: 0, Backspace: -1, ArrowLeft: -1 }[key] ?? 1;
    at = Math.max(0, Math.min(text.length, at + step));
    // Now and then, the pause after which the findings are renewed.
    if (count % 10 > 0) continue;
    await demo.page.clock.runFor(300);
    await demo.settled();
  }
  expect(String(await demo.download("Save"))).toBe(text);
});

test("an edit can be had back after another example, a file and a reload", async () => {
  const demo = await openPage();
  await demo.goToLine("dn1,");
  await demo.page.keyboard.type("\nmine, 10.9.9.9, /east/rack9");
  await demo.choose("Example", "Node groups");
  await demo.shows("18 hosts", demo.map);
  await demo.drop("hosts.txt", ROWS.join("\n"));
  await demo.shows("4 hosts", demo.map);
  await demo.choose("Example", "Two data centres (edited)");
  await demo.shows("37 hosts in 7 racks", demo.map);

  await demo.choose("Example", "hosts.txt");
  await demo.goToLine("d /d/r2");
  await demo.page.keyboard.type("\ne /d/r3");
  await demo.page.reload();
  await demo.shows("5 hosts in 3 racks", demo.map);
  await demo.choose("Example", "Two data centres (edited)");
  await demo.shows("mine, 10.9.9.9, /east/rack9", demo.editor);
});

test("an edit that is too large to keep gets a warning before the page is left", async () => {
  const demo = await openPage();
  await demo.editor.click();
  await demo.paste(`a /r1\n${`# ${"x".repeat(1000)}\n`.repeat(12_000)}`);
  await demo.shows("1 host in", demo.map);
  const dialog = demo.page.waitForEvent("dialog");
  await demo.page.close({ runBeforeUnload: true });
  expect((await dialog).type()).toBe("beforeunload");
  await (await dialog).dismiss();
  // Chromium can crash if its context is closed while it is still calling off the page's closing.
  await demo.editor.click();
  await demo.shows("1 host in", demo.map);
});

test("a table pasted over an example takes neither its settings nor its name", async () => {
  const demo = await openPage();
  await demo.choose("Example", "Node groups");
  await demo.shows("18 hosts in 3 racks", demo.map);
  await demo.paste(ROWS.join("\n"));
  await demo.shows("4 hosts in 2 racks", demo.map);
  await demo.shows(/^Pasted table/, demo.table);
  expect(await demo.table.getByLabel("Node groups").isChecked()).toBe(false);

  await demo.page.keyboard.press("ControlOrMeta+z");
  await demo.shows("18 hosts in 3 racks", demo.map);
});

test("each table keeps its own settings", async () => {
  const demo = await openPage();
  await demo.drop("bare.txt", "192.0.2.1 01\n192.0.2.2 02\n");
  await demo.shows("bare.txt", demo.table);
  await demo.press("Table settings");
  await demo.page.getByLabel("Prefix").pressSequentially("/rack-");
  await demo.press("Done");
  await demo.shows("2 hosts in 2 racks", demo.map);
  await demo.drop("other.txt", "192.0.2.3 03\n");
  await demo.shows("“Prefix”", demo.editor);
  await demo.choose("Example", "bare.txt");
  await demo.press("Table settings (1)");
  expect(await demo.page.getByLabel("Prefix").inputValue()).toBe("/rack-");
});

test("select all, delete and undo give the table back with its name and settings", async () => {
  const demo = await openPage();
  await demo.drop("bare.txt", "192.0.2.1 01\r\n192.0.2.2 02\r\n");
  await demo.setPrefix("bare.txt", "/rack-");
  await demo.editor.press("ControlOrMeta+a");
  await demo.editor.press("Delete");
  await demo.shows(/^Pasted table/, demo.table);
  await demo.editor.press("ControlOrMeta+z");
  await demo.shows(/^bare.txt .* Table settings \(1\)/, demo.table);
  await demo.shows(/^(?!.*last good).*2 hosts in 2 racks/, demo.map);

  await demo.choose("Example", "Kafka with uneven brokers");
  await demo.shows("to copy");
  await demo.editor.press("ControlOrMeta+a");
  await demo.editor.press("Delete");
  await demo.editor.press("ControlOrMeta+z");
  await demo.shows(/^Kafka with uneven brokers/, demo.table);
  await demo.shows("to copy");
});

test("a file comes back after a reload with the prefix that was set", async () => {
  const demo = await openPage();
  await demo.drop("bare.txt", "192.0.2.1 01\n192.0.2.2 02\n");
  await demo.setPrefix("bare.txt", "/rack-");
  await demo.page.reload();
  await demo.shows("2 hosts in 2 racks", demo.map);
  await demo.shows(/^bare.txt (?!\(edited).* Table settings \(1\)/, demo.table);
});

test("two edits of one example have two names", async () => {
  const demo = await openPage();
  for (const host of ["one", "two"]) {
    await demo.choose("Example", "Node groups");
    await demo.shows("18 hosts", demo.map);
    await demo.editor.press("ControlOrMeta+End");
    await demo.page.keyboard.type(`${host}, 10.9.9.9, /east/rack1/server1`);
    await demo.shows("19 hosts", demo.map);
  }
  await demo.shows(/^Node groups \(edited\) #2/, demo.table);
  expect((await demo.downloaded("Save")).suggestedFilename()).toBe("node-groups.csv");
  await demo.choose("Example", "Node groups (edited)");
  await demo.search("one");
  await demo.shows("A one /east");
});

test("Save keeps a file's name and its line ends", async () => {
  const demo = await openPage();
  await demo.drop("excel.csv", "host,rack\r\na,/r1\r\n");
  await demo.shows("1 host in", demo.map);
  await demo.drop("excel.csv", "host,rack\r\nb,/r1\r\nc,/r2\r\n");
  await demo.shows("excel.csv #2", demo.table);
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type("d,/r2\n");
  expect((await demo.downloaded("Save")).suggestedFilename()).toBe("excel.csv");
  expect(String(await demo.download("Save"))).toBe("host,rack\r\nb,/r1\r\nc,/r2\r\nd,/r2\r\n");
});

test("on a laptop the editor shows nine lines, from the top of each new table", async () => {
  const demo = await openPage({ viewport: { width: 1280, height: 800 } });
  const scroller = demo.table.locator(".cm-scroller");
  await demo.editor.press("ControlOrMeta+End");
  await demo.page.keyboard.type("x");
  await demo.shows("1 error", demo.table);
  expect((await scroller.boundingBox()).height).toBeGreaterThan(9 * 20);
  expect(await scroller.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
  await demo.choose("Example", "10,000 hosts");
  await demo.shows("10,000 hosts", demo.map);
  expect(await scroller.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
});

test("the mark on a deleted host can be cleared", async () => {
  const demo = await openPage();
  await demo.paste(ROWS.join("\n"));
  await demo.shows("4 hosts", demo.map);
  await demo.step("Fail");
  await demo.search("c");
  await demo.deleteLine("c /d/r2");
  await demo.shows("No longer on the map");
  await demo.press("Restore c");
  await expect.poll(() => demo.panel.innerText()).not.toContain("No longer on the map");
});

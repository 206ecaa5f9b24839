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
    if (count % 10 === 0) await demo.page.waitForTimeout(300);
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

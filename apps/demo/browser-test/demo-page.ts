import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { BrowserContextOptions, Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { findOnMap, startBrowser } from "./browser.mjs";

const { browser, url, stop } = await startBrowser();
afterAll(stop);

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const pageUrl = url;

/** Opens the page for one test, which then fails on any error or warning in the console. */
export async function openPage(options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  const demo = new DemoPage(await context.newPage());
  context.on("request", (request) => demo.requests.push(`${request.method()} ${request.url()}`));
  context.on("weberror", (error) => demo.problems.push(String(error.error())));
  context.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) demo.problems.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(demo.problems).toEqual([]);
  });
  await demo.page.goto(url);
  await demo.shows("36 hosts in 6 racks", demo.map);
  await demo.editor.waitFor();
  return demo;
}

/** The page as a user works it: by what is on screen. */
export class DemoPage {
  readonly problems: string[] = [];
  readonly requests: string[] = [];
  readonly panel;
  readonly map;
  readonly table;
  readonly canvas;
  readonly editor;

  constructor(readonly page: Page) {
    this.panel = page.getByRole("tabpanel");
    this.map = page.getByRole("region", { name: "Map" });
    this.table = page.getByRole("region", { name: "Table" });
    this.canvas = page.getByRole("application");
    this.editor = page.getByRole("textbox", { name: "Table text" });
  }

  async shows(text: string | RegExp, where = this.panel) {
    await expect.poll(async () => (await where.innerText()).replace(/\s+/g, " ")).toMatch(text);
  }

  async settled() {
    await expect.poll(() => this.page.getByRole("progressbar").count()).toBe(0);
  }

  step(name: string) {
    return this.page.getByRole("tab", { name }).click();
  }

  press(name: string) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  choose(label: string, option: string) {
    return this.page.getByRole("combobox", { name: label }).selectOption({ label: option });
  }

  async search(text: string) {
    await this.page.getByRole("combobox", { name: "Find" }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async paste(text: string) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  drop(name: string, content: string | Buffer, target = this.map) {
    return this.dropAll({ [name]: content }, target);
  }

  async dropAll(files: Record<string, string | Buffer>, target = this.map) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, base64] of files) {
          const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
          transfer.items.add(new File([bytes], name));
        }
        return transfer;
      },
      Object.entries(files).map(([name, text]) => [name, Buffer.from(text).toString("base64")]),
    );
    await target.dispatchEvent("dragover", { dataTransfer });
    await this.page.getByText("Drop tables, listings or reports").waitFor();
    await target.dispatchEvent("drop", { dataTransfer });
    // A later drop would call this one off, and a later click would go to the table before it.
    await this.page
      .getByRole("progressbar", { name: "Opening the file" })
      .waitFor({ state: "detached" });
  }

  /** The editor's lines that are in view, without the findings between them. */
  async lines() {
    return this.editor.locator(".cm-line").allTextContents();
  }

  /** Puts the cursor at the end of the line that has this text. */
  async goToLine(text: string) {
    await this.editor.locator(".cm-line", { hasText: text }).first().click();
    await this.page.keyboard.press("End");
  }

  async deleteLine(text: string) {
    await this.goToLine(text);
    await this.page.keyboard.press("ControlOrMeta+Shift+k");
  }

  async set(settings: "Table" | "Listing", label: string, text: string) {
    await this.page.getByRole("button", { name: `${settings} settings` }).click();
    await this.page.locator(":popover-open").getByLabel(label).fill(text);
    await this.press("Done");
  }

  async setPrefix(title: string, prefix: string) {
    await this.shows(title, this.table);
    await this.set("Table", "Prefix", prefix);
    await this.shows(/\(1\)/, this.table);
  }

  async addHost(name: string, rack: string, others: Record<string, string> = {}) {
    const field = this.panel.getByLabel(/Host name|IP address/);
    if (!(await field.isVisible())) await this.panel.getByText(/^Add a /).click();
    await field.fill(name);
    await this.panel.getByLabel("Its rack").fill(rack);
    for (const [label, text] of Object.entries(others))
      await this.panel.getByLabel(label).fill(text);
    await this.press("Add");
  }

  /** Presses a button, and gives the download that it starts. */
  async downloaded(button: string) {
    return (await Promise.all([this.page.waitForEvent("download"), this.press(button)]))[0];
  }

  async download(button: string) {
    return readFileSync(await (await this.downloaded(button)).path());
  }

  async clickOnMap(caption: string) {
    await this.page.mouse.click(...(await findOnMap(this.page, caption)));
    await this.page.mouse.move(0, 0);
  }

  /** The map is laid out in one frame and painted in the next. */
  picture() {
    return this.canvas.evaluate(async (canvas) => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return canvas.toDataURL();
    });
  }

  /** A chart's figures, by label. */
  async chart(title: string) {
    const rows = await this.page
      .getByRole("table", { name: title })
      .getByRole("row")
      .allInnerTexts();
    const cells = rows.map((row) => row.trim().split(/\s*[\t\n]\s*/));
    return Object.fromEntries(cells.map(([label, text]) => [label, text]));
  }

  async expectAccessible() {
    await this.settled();
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate("axe.run({ preload: false })");
    expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
  }
}

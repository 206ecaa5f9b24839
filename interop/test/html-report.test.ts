import { auditListing, compareWithBaseline, RISKS, readBaseline, reportHtml } from "@topo/audit";
import { readInventory } from "@topo/inventory";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../../apps/demo/browser-test/browser.mjs";
import { fsckText } from "../../packages/audit/test/support";
import { repositoryPath, workspace } from "../support/manual.mjs";

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

/** Fails the test if the page asks for anything or reports an error. */
async function show(html, options) {
  const page = await browser.newPage(options);
  const events = [];
  for (const kind of ["request", "console", "pageerror", "dialog"])
    page.on(kind, () => events.push(kind));
  onTestFinished(async () => {
    await page.close();
    expect(events).toEqual([]);
  });
  await page.setContent(html);
  return page;
}

async function sheetsOf(page, format) {
  return (await page.pdf({ format })).toString("latin1").match(/\/Type\s*\/Page\b/g).length;
}

test("the page has the date, verdict, changes, racks, worst directories and repair", async () => {
  const folder = workspace();
  const { status } = folder.sh(
    'topo audit "$F/hadoop2/rack-down/fsck-locations.txt" --report "$F/hadoop2/rack-down/report.txt" --baseline "$F/baselines/v1-degraded.json" --format html --out audit.html',
    { F: repositoryPath("packages/audit/test/fixtures") },
  );
  expect(status).toBe(1);
  const page = await show(folder.read("audit.html"), { javaScriptEnabled: false });
  const text = await page.innerText("body");
  for (const part of [
    "Listed 2027-01-03 14:25 UTC",
    "DATA MISSING",
    "fsck-locations.txt",
    "Worse: missing 0 → 41",
    "/etl\t/dc1/rack2\t6\t384.0 KiB",
    "A repair copies at least 33 replicas (1.8 MiB)",
  ]) {
    expect(text).toContain(part);
  }
  const fillOf = (path) => page.getAttribute(`[data-path="${path}"] rect`, "fill");
  // The first rack is down, so it has nothing left to lose; it must not be green for that.
  expect([await fillOf("/dc1/rack1"), await fillOf("/dc1/rack2")]).toEqual([
    RISKS.down.fill,
    RISKS.high.fill,
  ]);
});

test("a healthy cluster is green, on one sheet", async () => {
  const replicas = ["/a/192.0.2.1:9866", "/b/192.0.2.2:9866", "/b/192.0.2.3:9866"];
  const page = await show(
    reportHtml(await auditListing(fsckText([{ path: "/f", blocks: [{ replicas }] }]))),
  );
  expect(await page.locator('[data-risk="none"]').count()).toBe(2);
  expect(await sheetsOf(page, "A4")).toBe(1);
});

test("a report with a table that moves a host is a preview, and a rack in doubt is not down", async () => {
  const replicas = ["/a/192.0.2.1:9866", "/b/192.0.2.2:9866", "/b/192.0.2.3:9866"];
  const inventory = await readInventory("192.0.2.1 /c\n192.0.2.2 /default-rack\n192.0.2.3 /b\n");
  const listing = fsckText([{ path: "/f", blocks: [{ replicas }] }], { liveHosts: 2 });
  const page = await show(reportHtml(await auditListing(listing, { inventory })));
  expect(await page.title()).toMatch(/^Preview: /);
  expect(await page.innerText("header + p")).toMatch(/^Preview.* in another rack/);
  expect(await page.textContent('[data-path="/b"] title')).toContain("loss not known");
});

/** Every section is there and full, and names are as long as `name` makes them. */
async function worstReport(racks, name) {
  const host = (rack, number) =>
    `/${name(`dc${rack % 2}`)}/${name(`r${rack}`)}/10.${rack >> 8}.${rack & 255}.${number}:9866`;
  const filesOf = (placed) =>
    Array.from({ length: racks }, (_, rack) => ({
      path: `/${name(`d${rack}`)}/f`,
      blocks: placed(rack).map((replicas) => ({ replicas })),
    }));
  const good = filesOf((rack) => [[host(rack, 1), host(rack, 2), host((rack + 1) % racks, 3)]]);
  const unplaced = (rack) => [
    host(rack, 1),
    host(rack, 2),
    `/default-rack/192.0.2.${rack % 9}:9866`,
  ];
  const bad = filesOf((rack) => [[host(rack, 1), host(rack, 2)], unplaced(rack), []]);
  bad.push({ path: `/${name("one")}`, replication: 1, blocks: [{ replicas: [host(0, 1)] }] });
  const text = fsckText(bad, { liveHosts: 2 }).replace(
    /Total files:\t\d+/,
    "$& (Files currently being written: 2)",
  );
  const report = await auditListing(text, { fail: [`/${name("dc0")}`], listedAt: new Date(0) });
  const comparison = compareWithBaseline(report, readBaseline(await auditListing(fsckText(good))));
  const sideFiles = ["report", "racks"].map(name);
  return reportHtml(report, { comparison, cluster: name("east"), sideFiles, edited: sideFiles });
}

test.each([4, 24, 80, 200, 700, 5000])(
  "%i unwell racks with long names print on two sheets",
  async (racks) => {
    const page = await show(
      await worstReport(racks, (name) => `${"warehouse-".repeat(15)}${name}`),
    );
    expect(await page.locator("[data-path]").count()).toBe(Math.min(racks, 2500));
    for (const format of ["A4", "Letter"])
      expect(await sheetsOf(page, format)).toBeLessThanOrEqual(2);
    await page.setViewportSize({ width: 360, height: 640 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  },
);

test("names stay text", async () => {
  const odd = `"'><img\tsrc=x>&amp;<script>\\|`;
  const page = await show(await worstReport(4, (name) => `${odd}${name}`));
  expect(await page.locator("img, script").count()).toBe(0);
  const shown = odd.replace("\t", "\\x09");
  expect(await page.innerText("h1")).toBe(`Rack audit of ${shown}east`);
  expect(await page.innerText("tbody td")).toBe(`/${shown}d0`);
  expect(await page.getAttribute("[data-path]", "data-path")).toBe(`/${shown}dc0/${shown}r0`);
});

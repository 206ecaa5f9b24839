// The web page in headless Chromium, with no GPU: from an event to the frame that shows its answer.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@topo/placement";
import { findOnMap, startBrowser } from "../../apps/demo/browser-test/browser.mjs";
import { writeListing } from "../support/fsck-listing.mjs";
import { writeKafkaListing } from "../support/kafka-listing.mjs";
import { median, scratchFolder } from "../support/measure.mjs";
import { count, duration, printTable } from "../support/report.mjs";

const SIZES = [100, 10_000, 100_000];
const HOSTS_PER_RACK = 20;
const LOADS = 3;
const CLICKS = 9;

const folder = scratchFolder();
const { browser, url, stop } = await startBrowser();

function writeTable(hosts) {
  const rows = Array.from({ length: hosts }, (_, n) => {
    const rack = Math.floor(n / HOSTS_PER_RACK);
    const address = `10.${n >> 16}.${(n >> 8) & 255}.${n & 255}`;
    return `${address} worker-${n}.example.com /dc${rack % 2}/rack${rack}\n`;
  });
  const file = join(folder, `${hosts}.data`);
  writeFileSync(file, rows.join(""));
  return file;
}

/** Runs in the page. The clock stops once `selector` has new text, no work runs, and it is drawn. */
function startClock([eventType, selector]) {
  const text = () => document.querySelector(selector)?.textContent;
  const before = text();
  let start;
  addEventListener(eventType, ({ timeStamp }) => (start = timeStamp), {
    once: true,
    capture: true,
  });
  globalThis.elapsed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`No answer in ${selector} after two minutes.`)), 120_000);
    const observer = new MutationObserver(() => {
      if (text() === undefined || text() === before || document.querySelector("progress")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}

async function time(page, eventType, selector, act) {
  await page.waitForFunction(() => !document.querySelector("progress"), null, { timeout: 120_000 });
  await page.evaluate(startClock, [eventType, selector]);
  await act();
  return (await page.evaluate("elapsed")) * 1e6;
}

async function timeFirstPicture(page, file) {
  const times = [];
  for (let load = 0; load < LOADS; load++) {
    await page.goto(url);
    await page.getByRole("textbox", { name: "Table text" }).waitFor();
    const open = () => page.getByLabel("Open a file").setInputFiles(file);
    times.push(await time(page, "change", ".map-totals", open));
  }
  return median(times);
}

async function timeClicks(page, step, captions) {
  await page.getByRole("tab", { name: step }).click();
  const points = [];
  for (const caption of captions) points.push(await findOnMap(page, caption));
  const times = [];
  for (let click = 0; click < CLICKS; click++) {
    const point = points[click % points.length];
    await page.mouse.move(...point);
    times.push(await time(page, "pointerup", "#step .result", () => page.mouse.click(...point)));
  }
  return median(times);
}

async function measure(hosts) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const firstPicture = await timeFirstPicture(page, writeTable(hosts));
  await page.getByRole("combobox", { name: "Find" }).fill("/dc0/rack0");
  await page.keyboard.press("Enter");
  const someHosts = [6, 7, 8].map((n) => `worker-${n}.example.com`);
  const distance = await timeClicks(page, "Distance", someHosts);
  const write = await timeClicks(page, "Write", someHosts);
  await page.getByRole("button", { name: "Show all" }).click();
  const fail = await timeClicks(page, "Fail", ["data centre /dc0"]);
  await page.close();
  return [count(hosts), ...[firstPicture, distance, write, fail].map(duration)];
}

/** Each is timed once, on a new page, as a user meets it. */
async function measureListing(title, files, rack) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await page.getByRole("textbox", { name: "Table text" }).waitFor();
  const open = () => page.getByLabel("Open a file").setInputFiles(files);
  const audit = await time(page, "change", '[aria-label="Counts"]', open);

  const search = page.getByRole("combobox", { name: "Find" });
  const pickRack = async () => {
    await search.fill(rack);
    await search.press("Enter");
  };
  const verdict = "#step .figure:is(.good, .bad)";
  const fail = await time(page, "keydown", verdict, pickRack);
  const goToPlan = () => page.getByRole("tab", { name: "Plan" }).click();
  const rebalance = await time(page, "click", `[aria-label="The plan"] .figure.good`, goToPlan);
  const retire = await time(page, "keydown", verdict, pickRack);
  await page.close();
  return [title, ...[audit, fail, rebalance, retire].map(duration)];
}

/** Sizes and rates from 1 to 100 times the least. Each broker's first disk has three replicas in four. */
function writeSizesAndRates(topics, brokers) {
  const random = seededRandom(2);
  const disks = Array.from({ length: brokers }, () => /** @type {object[][]} */ ([[], []]));
  const rates = ["topic,partition,bytes_per_second"];
  const rows = /Topic: (\S+)\tPartition: (\d+).*Replicas: (\S+)/g;
  for (const [, topic, number, ids] of readFileSync(topics, "utf8").matchAll(rows)) {
    const size = Math.round(1e7 * 100 ** random());
    const log = { partition: `${topic}-${number}`, size, offsetLag: 0, isFuture: false };
    for (const id of ids.split(",")) disks[Number(id) - 1][Number(random() > 0.75)].push(log);
    rates.push(`${topic},${number},${Math.round(100 * 100 ** random())}`);
  }
  const listed = disks.map((own, at) => ({
    broker: at + 1,
    logDirs: own.map((partitions, disk) => ({ logDir: `/data${disk}`, error: null, partitions })),
  }));
  const files = [join(folder, "log-dirs.json"), join(folder, "rates.csv")];
  writeFileSync(files[0], JSON.stringify({ brokers: listed, version: 1 }));
  writeFileSync(files[1], rates.join("\n"));
  return files;
}

async function measureAllMeasures(partitions) {
  const listing = writeKafkaListing(folder, { partitions, brokers: 72 });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await page.getByRole("tab", { name: "Plan" }).click();
  const files = [...Object.values(listing), ...writeSizesAndRates(listing.topics, 72)];
  const open = () => page.getByLabel("Open a file").setInputFiles(files);
  const times = [await time(page, "change", `[aria-label="The plan"] .figure.good`, open)];
  for (const measure of ["disks", "replicas", "leaders", "bytes", "traffic"]) {
    const add = () => page.getByRole("checkbox", { name: measure }).check();
    times.push(await time(page, "click", `[aria-label="The plan"]`, add));
  }
  await page.close();
  return [count(partitions), ...[times[0], times[1], times.at(-1)].map(duration)];
}

async function measureListings() {
  const rows = [];
  for (const scale of [1, 10]) {
    const [file, blocks, racks] = [join(folder, "fsck.txt"), 100_000 * scale, 10 * scale];
    writeListing(file, blocks, { racks, hostsInRack: 40 });
    const title = `HDFS, ${count(blocks)} blocks on ${count(racks * 40)} hosts`;
    rows.push(await measureListing(title, [file], "/dc0/rack0"));
  }
  for (const partitions of [20_000, 200_000]) {
    const files = Object.values(writeKafkaListing(folder, { partitions, brokers: 72 }));
    const title = `Kafka, ${count(partitions)} partitions on 72 brokers`;
    rows.push(await measureListing(title, files, "/rack0"));
  }
  return rows;
}

try {
  const rows = [];
  for (const hosts of SIZES) rows.push(await measure(hosts));
  const clicks = ["Click: distance", "Click: write", "Click: fail a data centre"];
  printTable("The web page", ["Hosts", "File to first picture", ...clicks], rows);

  const jobs = ["File to audit", "Fail a rack", "Plan a rebalance", "Plan to retire a rack"];
  printTable("Listings in the web page", ["Listing", ...jobs], await measureListings());

  const plans = ["Files to first plan", "Even out disks", "All five measures"];
  printTable(
    "Kafka with sizes and rates in the web page",
    ["Partitions", ...plans],
    [await measureAllMeasures(20_000), await measureAllMeasures(200_000)],
  );
} finally {
  await stop();
}

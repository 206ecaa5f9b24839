// Serves the built page and drives it in Chromium, for the browser tests and the benchmark.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { preview } from "vite";

const OFFLINE = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (found) return found;
  throw new Error("No chromium on PATH. Install it, or set CHROMIUM to the browser's path.");
}

/** Chromium, with no way to reach anything but loopback. */
export function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", ...OFFLINE] });
}

/** Serves the page as `npm run demo` does, but on any free port, and starts a browser. */
export async function startBrowser() {
  const browser = await launchBrowser();
  const root = fileURLToPath(new URL("..", import.meta.url));
  const server = await preview({ root, logLevel: "silent", preview: { port: 0 } });
  return {
    browser,
    url: String(server.resolvedUrls?.local[0]),
    stop: () => Promise.all([browser.close(), server.close()]),
  };
}

/** Sweeps the pointer over the map until the caption has this text, and returns that point. */
export async function findOnMap(page, caption) {
  const canvas = page.getByRole("application");
  await canvas.scrollIntoViewIfNeeded();
  return canvas.evaluate(async (canvas, caption) => {
    const { left, top, right, bottom } = canvas.getBoundingClientRect();
    for (let clientX = Math.ceil(left); clientX < right; clientX += 6) {
      for (let clientY = Math.ceil(top); clientY < bottom; clientY += 6) {
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        // The page renders in a microtask.
        for (let turn = 0; turn < 3; turn++) await null;
        const shown = `${document.querySelector(".map-caption")?.textContent} `;
        if (shown.includes(`${caption} `)) return [clientX, clientY];
      }
    }
    throw new Error(`Nothing on the map is called ${caption}`);
  }, caption);
}

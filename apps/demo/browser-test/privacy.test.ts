import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { openPage, pageUrl } from "./demo-page";
import { recording } from "./recording";

// No slash or blank, so that it is a valid host and rack name.
const MARKUP = "<marquee><img>";

async function visitEveryStep(demo, check = async () => {}) {
  for (const step of ["Distance", "Write", "Read", "Fail", "Plan", "Compare"]) {
    await demo.step(step);
    await demo.settled();
    await check(step);
  }
}

test("names made of markup show as text", async () => {
  const demo = await openPage();
  const expectNoElement = async () => expect(await demo.page.locator("marquee").count()).toBe(0);
  const hosts = [1, 2, 3].map((n) => ({ name: `${MARKUP}${n}`, location: `/${MARKUP}r${n}` }));
  await demo.drop(`${MARKUP}.json`, JSON.stringify({ hosts }));
  await demo.shows(`${MARKUP}.json`, demo.table);
  await demo.shows(`${MARKUP}1 /${MARKUP}r1`);
  await demo.page.getByRole("combobox", { name: "Find" }).fill("marq");
  await demo.shows(MARKUP, demo.page.getByRole("listbox"));
  await expectNoElement();
  await visitEveryStep(demo, expectNoElement);

  await demo.paste(`a /r1\nb /r2\n${MARKUP}\n`);
  await demo.shows(MARKUP, demo.editor.locator(".note.error"));
  await demo.drop(MARKUP, recording("fsck-racks.txt").replaceAll("/alice", `/${MARKUP}`));
  await demo.press("/dc1/rack1");
  await demo.shows(`/user/${MARKUP}`);
  await expectNoElement();
});

test("the page asks for its own files alone, and stores nothing of files that are not edited", async () => {
  const demo = await openPage();
  await demo.drop("topology.data", recording("topology.data"));
  await demo.shows("6 hosts", demo.map);
  await visitEveryStep(demo);
  await demo.drop("fsck.txt", recording("fsck-racks.txt"));
  await demo.press("/dc1/rack1");
  await demo.shows("loses 41 blocks");

  const assets = readdirSync(new URL("../dist/assets", import.meta.url));
  const own = ["", ...assets.map((name) => `assets/${name}`)].map(
    (path) => `GET ${pageUrl}${path}`,
  );
  expect(own).toEqual(expect.arrayContaining(demo.requests));
  expect(demo.requests).toContainEqual(expect.stringContaining("worker"));
  const stored = await demo.page.context().storageState({ indexedDB: true });
  expect(stored).toEqual({ cookies: [], origins: [] });
  await demo.page.reload();
  expect(await demo.page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("the page's policy stops it and its workers from sending anything", async () => {
  const received = [];
  const listener = createServer((request, response) => {
    received.push(request.url);
    response.writeHead(204).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const target = `http://127.0.0.1:${listener.address().port}/`;
  const send = (to) =>
    fetch(to, { mode: "no-cors" }).then(
      () => "sent",
      () => "refused",
    );

  const demo = await openPage();
  expect(await demo.page.evaluate(send, `${target}page`)).toBe("refused");
  expect(await demo.page.workers()[0].evaluate(send, `${target}worker`)).toBe("refused");
  // The same call gets through from outside the page, so the refusals are the policy's.
  expect(await send(`${target}control`)).toBe("sent");
  expect(received).toEqual(["/control"]);
  expect(demo.problems.splice(0).join()).toContain("Content Security Policy");
  expect(await demo.page.locator("meta[http-equiv]").getAttribute("content")).toContain(
    "default-src 'none'",
  );
});

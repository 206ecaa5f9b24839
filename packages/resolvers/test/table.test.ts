import { mkdirSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openTable } from "../src/index";
import { settledChanges } from "../src/table/watch-file";
import {
  eventually,
  failureOf,
  fileWith,
  folderWith,
  renameIntoPlace,
  watchedTable,
} from "./support";

const answers = (table, location) =>
  eventually(async () => expect(await table.resolve(["dn1"])).toEqual([location]));

/** Returns when a watcher of the same pace has had time to take two edits. */
async function severalLooks() {
  const { file, table } = await watchedTable("dn1 /r1\n");
  for (const location of ["/r2", "/r3"]) {
    renameIntoPlace(file, `dn1 ${location}\n`);
    await answers(table, location);
  }
}

describe("a watched table", () => {
  it("follows edits in place, renames into place, and a file that comes back", async () => {
    const { file, table } = await watchedTable("dn1 /r1\n");
    writeFileSync(file, "dn1 /r2\n");
    await answers(table, "/r2");
    renameIntoPlace(file, "dn1 /r3\n");
    await answers(table, "/r3");
    rmSync(file);
    await severalLooks();
    writeFileSync(file, "dn1 /d1/r4\n");
    await answers(table, "/d1/r4");
    expect(table.fallback).toBe("/default-dc/default-rack");
  });

  it("follows a swapped link to its folder, as Kubernetes updates a ConfigMap", async () => {
    const folder = folderWith({ "v1/t": "dn1 /r1\n", "v2/t": "dn1 /r2\n" });
    symlinkSync("v1", join(folder, "data"));
    const table = await openTable(join(folder, "data/t"), { interval: 5 });
    onTestFinished(table.close);
    symlinkSync("v2", join(folder, "next"));
    renameSync(join(folder, "next"), join(folder, "data"));
    await answers(table, "/r2");
  });

  it.each([
    ["empty-table", (file) => truncateSync(file)],
    ["empty-table", (file) => renameIntoPlace(file, "# racks\n")],
    ["malformed-line", (file) => renameIntoPlace(file, "dn1 /r2\ndn2\n")],
    ["conflicting-host", (file) => renameIntoPlace(file, "dn1 /r2\ndn1 /r3\n")],
    ["mixed-depth", (file) => renameIntoPlace(file, "dn1 /r2\ndn2 /d1/r2\n")],
    ["cannot-read", (file) => rmSync(file)],
  ])("keeps the last good table on %s, and reports it once", async (code, spoil) => {
    const { file, table, errors } = await watchedTable("dn1 /r1\n");
    spoil(file);
    await eventually(() => expect(errors).not.toEqual([]));
    await severalLooks();
    expect(await table.resolve(["dn1"])).toEqual(["/r1"]);
    renameIntoPlace(file, "dn1 /r5\n");
    await answers(table, "/r5");
    expect(errors).toMatchObject([{ code, file }]);
  });

  it("takes no table that is cut inside its last rack's name", async () => {
    const rows = "dn1 /east/rack1\ndn2 /east/hall7\n";
    const { file, table, errors } = await watchedTable(`${rows}dn3 /east/rack12\n`);
    for (const [at, last] of ["dn3 /east/ra", "dn3 /east/rack1", "dn3 /east/new"].entries()) {
      renameIntoPlace(file, rows + last);
      await eventually(() => expect(errors[at]?.message).toContain("may be cut short"));
      expect(await table.resolve(["dn3"])).toEqual(["/east/rack12"]);
    }
    // No other rack starts like the first, and the second has its line end.
    for (const last of ["/east/hall7", "/east/ra\n"]) {
      renameIntoPlace(file, `${rows}dn3 ${last}`);
      await eventually(async () => expect(await table.resolve(["dn3"])).toEqual([last.trim()]));
    }
  });

  it("reports a bad edit as a Node warning by default", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { file } = await watchedTable("dn1 /r1\n", { onError: undefined });
    truncateSync(file);
    await eventually(() => expect(warn.mock.calls).toMatchObject([[{ code: "empty-table" }]]));
  });

  it("goes on after a listener throws", async () => {
    const { file, table, errors } = await watchedTable("dn1 /r1\n");
    const heard = [];
    table.onChange(() => Promise.reject(new Error("listener")));
    table.onChange(({ hosts }) => heard.push(hosts[0].location));
    renameIntoPlace(file, "dn1 /r2\n");
    await eventually(() => expect(heard).toEqual(["/r2"]));
    expect(errors).toMatchObject([{ message: "listener" }]);
  });

  it("changes no more once it is closed", async () => {
    const { file, table } = await watchedTable("dn1 /r1\n");
    table.close();
    renameIntoPlace(file, "dn1 /r2\n");
    await severalLooks();
    expect(await table.resolve(["dn1"])).toEqual(["/r1"]);
  });
});

it("does not pass on a file that is still being written", async () => {
  const file = fileWith("t", "");
  const settled = [];
  let content = "";
  const look = settledChanges(
    file,
    async () => Buffer.from(content),
    async (c) => settled.push(`${c}`),
  );
  for (content of ["dn1 /r", "dn1 /r1", "dn1 /r12\n", "dn1 /r12\n"]) await look();
  expect(settled).toEqual(["dn1 /r12\n"]);
});

it("refuses a folder and a file over the limit without reading them", async () => {
  const file = fileWith("t", "");
  mkdirSync(`${file}.d`);
  expect((await failureOf(openTable(`${file}.d`))).message).toContain("not a regular file");
  truncateSync(file, 257 * 2 ** 20);
  expect((await failureOf(openTable(file))).code).toBe("too-large");
});

import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { auditListing, auditListings } from "../src/index";
import { withReplicate } from "./repair-support";
import { audit, codeOf, fixture, fsckText, repair, restart, table } from "./support";

const HEALTHY = fixture("hadoop2/healthy/fsck-racks.txt");
const DEGRADED = fixture("hadoop2/degraded/fsck-racks.txt");
const RACK_DOWN = fixture("hadoop2/rack-down/fsck-racks.txt");
const HOSTS = ["/r1/192.0.2.1:9866", "/r1/192.0.2.2:9866", "/r2/192.0.2.3:9866"];

const fileAt = (path, replicas = HOSTS) => ({ path, blocks: [{ replicas }] });
const inOtherPool = (text) => text.replaceAll("BP-1-", "BP-2-");
const read = (...chunks) => auditListing(chunks, { file: "listing.txt" });

describe.each([
  ["healthy", [41, 0, 0, 0], [2, 2, 0]],
  ["degraded", [68, 37, 2, 0], [41, 0, 0]],
  ["rack-down", [68, 18, 26, 41], [0, 14, 4]],
])("Hadoop 2, %s", (folder, [blocks, misReplicated, underReplicated, missing], lost) => {
  const counts = { blocks, misReplicated, underReplicated, missing, warnings: [] };
  const lostIn = ({ lostIfRackFails }) =>
    [1, 2, 3].map((rack) => lostIfRackFails[`/dc1/rack${rack}`] ?? 0);

  test("with -racks", async () => {
    const report = await audit(fixture(`hadoop2/${folder}/fsck-racks.txt`));
    expect(report).toMatchObject({ ...counts, ok: folder === "healthy" });
    expect(lostIn(report)).toEqual(lost);
  });

  test("with -locations and a table, and not without one", async () => {
    const listing = fixture(`hadoop2/${folder}/fsck-locations.txt`);
    const report = await audit(listing, {
      inventory: await table(fixture(`hadoop2/${folder}/topology.data`)),
    });
    expect(report).toMatchObject(counts);
    expect(lostIn(report)).toEqual(lost);
    await expect(audit(listing)).rejects.toThrow(/^listing.txt: .*Add `inventory` or `status`/);
  });
});

test("the blocks predicted for rack1 are the ones that went missing with it", async () => {
  const { failure } = await audit(DEGRADED, { fail: ["/dc1/rack1"], listLost: true });
  const missing = [...RACK_DOWN.matchAll(/(blk_\d+)_\d+ len=\d+ MISSING/g)].map(
    ([, block]) => block,
  );
  expect(failure.lostBlocks.map(({ block }) => block)).toEqual(missing);
  expect(failure.lostBlocks.map(({ file }) => file)).toEqual(
    expect.arrayContaining([
      "/user/alice/机架感知.txt",
      "/user/alice/notes <dir>",
      "/user/alice/dump 12 bytes, 3 block(s) OK.log",
    ]),
  );
});

describe("Hadoop 3, with erasure coding and a corrupt replica", () => {
  const before = fixture("hadoop3/before.txt");
  const after = fixture("hadoop3/rack-down.txt");

  test("the counts are the sums of fsck's two summaries, less the missing", async () => {
    expect(await audit(before)).toMatchObject({
      blocks: 51,
      // fsck counts 15 too, but accepts a group whose parts crowd one rack, and objects to a
      // short one that no rack's failure would lose.
      misReplicated: 15,
      warnings: expect.arrayContaining([expect.objectContaining({ code: "only-fsck-objects" })]),
      underReplicated: 7,
      missing: 0,
    });
    expect(await audit(after)).toMatchObject({
      blocks: 51,
      underReplicated: 28,
      missing: 14,
      corrupt: 1,
    });
  });

  test("the blocks predicted for rack1 are the ones that went with it", async () => {
    const { failure } = await audit(before, { fail: ["/dc1/rack1"], listLost: true });
    const gone = [...after.matchAll(/(blk_-?\d+)_\d+ len=\d+ (?:MISSING|Live_repl=0)/g)];
    expect(failure.lostBlocks.map(({ block }) => block)).toEqual(gone.map(([, block]) => block));
  });

  test("blocks being written are not judged, but can be lost", async () => {
    const report = await audit(fixture("hadoop3/open.txt"), { fail: ["/dc1"] });
    expect(report).toMatchObject({ blocks: 6, open: 3, underReplicated: 0, lost: 7 });
  });
});

describe("the same listing gives the same report", () => {
  const LOG =
    "2027-01-03 14:25:50,001 WARN util.NativeCodeLoader: Unable\n/opt/hdfs: line 3: x\n1. note\n";
  const utf16 = Buffer.from(`\uFEFF${RACK_DOWN}`, "utf16le");
  const bytewise = (bytes) => [...bytes].map((byte) => Uint8Array.of(byte));

  test.each([
    ["a byte at a time", () => bytewise(Buffer.from(RACK_DOWN))],
    ["as gzip", () => bytewise(gzipSync(RACK_DOWN))],
    [
      "as gzip in two members",
      () => [gzipSync(RACK_DOWN.slice(0, 5000)), gzipSync(RACK_DOWN.slice(5000))],
    ],
    [
      "as two gzip files joined in one",
      () => [Buffer.concat([gzipSync(RACK_DOWN.slice(0, 5000)), gzipSync(RACK_DOWN.slice(5000))])],
    ],
    ["with CRLF and a byte-order mark", () => [`\uFEFF${RACK_DOWN.replaceAll("\n", "\r\n")}`]],
    ["as UTF-16", () => [utf16]],
    ["as big-endian UTF-16 in gzip", () => [gzipSync(Buffer.from(utf16).swap16())]],
    ["with log lines between all its lines", () => [RACK_DOWN.replaceAll("\n", `\n${LOG}`)]],
    [
      "indented, with blanks for tabs",
      () => [RACK_DOWN.replaceAll("\t", " ").replaceAll("\n", " \n  ")],
    ],
    ["across many buffers", () => [RACK_DOWN.replaceAll("\n", `\n${"#".repeat(9973)}\n`)]],
  ])("%s", async (_, chunks) => {
    expect(await read(...chunks().map((chunk) => Buffer.from(chunk)))).toEqual(
      await audit(RACK_DOWN),
    );
  });
});

describe("spellings", () => {
  test.each([
    ["IPv6", "/r1", "2001:db8:0:0:0:0:0:1:9866"],
    ["IPv6 in brackets", "/r1", "[2001:db8::1]:9866"],
    ["a rack with blanks, commas and colons", "/hall 1, row a:7 (old)", "192.0.2.1:9866"],
    ["a rack beyond ASCII", "/机架", "dn1.example:9866"],
  ])("%s", async (_, location, name) => {
    const { hosts } = await audit(fsckText([fileAt("/f", [`${location}/${name}`, HOSTS[2]])]));
    expect(hosts).toContainEqual(expect.objectContaining({ name, location }));
  });

  test.each(["/a\nb", "/a\n/warehouse", "/a\n0. b\nc", `/${"long/".repeat(1500)}f`])(
    "the path %#",
    async (path) => {
      const { failure } = await audit(fsckText([fileAt(path)]), { fail: ["/"], listLost: true });
      expect(failure.lostBlocks[0].file).toBe(path);
    },
  );

  test("an open block of Hadoop 2.7, with its state in braces", async () => {
    const state =
      "{UCState=UNDER_CONSTRUCTION, replicas=[ReplicaUC[[DISK]DS-1:NORMAL:127.0.0.11:50010|RBW]]}";
    const open = HEALTHY.replace(
      "900 bytes, 1 block(s):",
      "900 bytes, 1 block(s), OPENFORWRITE:",
    ).replace(" len=900", `${state} len=900`);
    expect(await audit(open)).toMatchObject({ blocks: 41, open: 1, missing: 0 });
  });

  test("a file system with no blocks", async () => {
    expect(await audit(fsckText([]))).toMatchObject({ ok: true, blocks: 0, hosts: [] });
  });
});

describe("a listing is refused", () => {
  test("when its gzip fails the checksum, or its second member is cut", async () => {
    const packed = gzipSync(HEALTHY);
    const cut = Buffer.concat([packed, packed.subarray(0, 12)]);
    expect(await codeOf(read(cut))).toBe("damaged-listing");
    packed[packed.length - 6] ^= 1;
    expect(await codeOf(read(packed))).toBe("damaged-listing");
  });

  test("wherever it is cut", async () => {
    const bytes = Buffer.from(HEALTHY.trimEnd());
    for (let length = 0; length < bytes.length; length += length < bytes.length - 100 ? 13 : 1) {
      await expect(read(bytes.subarray(0, length))).rejects.toThrow(
        "hdfs fsck / -files -blocks -racks",
      );
    }
    expect(await codeOf(read(gzipSync(HEALTHY).subarray(0, -9)))).toBe("damaged-listing");
    expect(await codeOf(audit(HEALTHY.slice(0, HEALTHY.indexOf("/tmp <")) + HEALTHY))).toBe(
      "truncated-listing",
    );
  });

  test("or judged the same, when any line is lost or doubled", async () => {
    const lines = DEGRADED.split("\n");
    const { blocks, misReplicated, underReplicated, lostIfRackFails } = await audit(DEGRADED);
    for (const [at, line] of lines.entries()) {
      for (const edited of [lines.toSpliced(at, 1), lines.toSpliced(at, 0, line)]) {
        const result = audit(edited.join("\n"));
        if ((await codeOf(result)) !== "accepted") continue;
        expect(line).not.toContain(" len=");
        expect(await result).toMatchObject({
          blocks,
          misReplicated,
          underReplicated,
          lostIfRackFails,
        });
      }
    }
  });

  test.each([
    ["without -racks", (text) => text.replace(/ \[\/.*/g, ""), "missing-flag"],
    ["without -blocks", (text) => text.replace(/^\d+\. .*\n/gm, ""), "missing-flag"],
    ["without -files", (text) => `....${text.slice(text.indexOf("Status:"))}`, "missing-flag"],
    ["without its start", (text) => text.slice(text.indexOf("/user <dir>")), "damaged-listing"],
    [
      "without its warnings",
      (text) => text.replace(/ Under replicated .*/g, ""),
      "damaged-listing",
    ],
    [
      "with a log line inside a block line",
      (text) => text.replace("1:50010", "1:5WARN x\n0010"),
      "damaged-listing",
    ],
    ["with a host in two racks", (text) => text.replace("rack1/", "rack9/"), "conflicting-host"],
    [
      "with a host twice in a block",
      (text) => text.replace(/\[(\/[^,]+),/, "[$1, $1,"),
      "damaged-listing",
    ],
    [
      "with an unknown replica state",
      (text) => text.replace(":50010,", ":50010(ODD),"),
      "damaged-listing",
    ],
    ["with racks at two depths", (text) => text.replaceAll("/dc1/rack3", "/rack3"), "mixed-depth"],
    [
      "called CORRUPT for no listed cause",
      (text) => text.replaceAll("HEALTHY", "CORRUPT"),
      "damaged-listing",
    ],
    [
      "that fsck gave up on",
      (text) => text.replace(/The filesystem.*/, "Fsck on path '/' FAILED"),
      "failed-listing",
    ],
    ["of a path that does not exist", () => "Path '/x' does not exist\n", "failed-listing"],
    ["that is a table", () => "192.0.2.1 /r1\n", "not-a-listing"],
    ["with a line past the limit", () => "x".repeat(2 ** 18), "too-large"],
  ])("%s", async (_, edit, code) => {
    expect(await codeOf(audit(edit(DEGRADED)))).toBe(code);
  });

  test("with the cause, when a terminal or an editor has mangled it", async () => {
    await expect(audit(HEALTHY.replaceAll("len=", "\x1b[1mlen="))).rejects.toThrow("colour codes");
    await expect(audit(HEALTHY.replaceAll(" ", "\u00a0"))).rejects.toThrow("no-break spaces");
    await expect(audit(HEALTHY.replaceAll("\n", "\r"))).rejects.toThrow("lone carriage return");
  });

  test("past 50,000 hosts", async () => {
    const blocks = Array.from({ length: 50_001 }, (_, at) => ({
      replicas: [`/r/10.0.${at >> 8}.${at & 255}:1`],
    }));
    await expect(audit(fsckText([{ path: "/f", blocks }]))).rejects.toThrow(
      "listing.txt:50003: The listing is over the limit of 50000 hosts",
    );
  });
});

describe("several listings", () => {
  const under = (path) => fsckText([fileAt(`${path}/f`)]).replace("path '/'", `path '${path}'`);
  const together = (...texts) =>
    auditListings(texts.map((text) => ({ chunks: [Buffer.from(text)] })));

  test("add up, as files or in one stream", async () => {
    expect((await together(under("/a"), under("/ab"))).blocks).toBe(2);
    expect((await audit(under("/a") + under("/ab"))).blocks).toBe(2);
  });

  test("of some paths only, answer for those only", async () => {
    const { warnings } = await audit(under("/a"), { fail: ["/r2"] });
    expect(warnings).toMatchObject([{ code: "partial-listing" }]);
    expect((await repair(under("/a"))).warnings).toMatchObject([{ code: "partial-listing" }]);
  });

  test("are partial while any one name service is", async () => {
    const codesOf = async (...texts) =>
      (await audit(texts.join(""), { fail: ["/r2"] })).warnings.map(({ code }) => code);
    const whole = fsckText([fileAt("/f")]);
    expect(await codesOf(whole, inOtherPool(under("/a")))).toEqual(["partial-listing"]);
    expect(await codesOf(whole, inOtherPool(whole))).toEqual([]);
  });

  test.each(["STALE_NODE", "DECOMMISSIONING", "IN MAINTENANCE"])(
    "count on no host that a later block shows as %s",
    async (state) => {
      const [a, b] = ["/r1/192.0.2.1:9866", "/r2/192.0.2.2:9866"];
      const files = [
        { path: "/a", replication: 2, blocks: [{ replicas: [a, b] }] },
        {
          path: "/b",
          replication: 2,
          blocks: [{ replicas: [{ host: b, state }, "/r3/192.0.2.3:9866"] }],
        },
      ];
      const [late, early] = [files, files.toReversed()].map((them) =>
        fsckText(them, { details: true }),
      );
      const fail = ["192.0.2.1"];
      expect((await audit(early, { fail })).failure.safe).toBe(false);
      expect((await audit(late, { fail })).failure).toMatchObject({
        safe: false,
        doubts: [{ code: "hosts-changed" }],
      });
      expect((await restart(late)).batches).toEqual([]);
    },
  );

  test("must not overlap, unless they are of two name services", async () => {
    expect(await codeOf(together(under("/a/b"), under("/a")))).toBe("overlapping-listings");
    expect(await codeOf(together(HEALTHY, HEALTHY))).toBe("overlapping-listings");
    expect((await together(under("/a"), inOtherPool(under("/a")))).blocks).toBe(2);
  });
});

test("a block that fsck objects to by a stricter policy does not pass", async () => {
  const warning =
    " Replica placement policy is violated for BP-1-192.0.2.9-1700000000000:blk_1_7. Upgrade domains.";
  const text = fsckText([fileAt("/f")]).replace(" OK", warning);
  expect((await audit(text)).misReplicated).toBe(1);
  expect((await audit(text, { policy: "hdfs" })).misReplicated).toBe(0);
  expect(await repair(withReplicate(text))).toMatchObject({
    commands: ["hdfs fsck /f -replicate"],
    leftovers: [{ code: "unclear" }],
  });
});

test("progress counts the bytes taken", async () => {
  const seen = [];
  const bytes = Buffer.from(HEALTHY);
  await auditListing([bytes.subarray(0, 100), bytes.subarray(100)], {
    onProgress: ({ bytes }) => seen.push(bytes),
  });
  expect(seen).toEqual([100, bytes.length]);
});

/** The last file has one more block, which is being written to `host`. */
function withLastFileOpen(files, host) {
  const open = "Under Construction Block:\n1. BP-1-192.0.2.9-1700000000000:blk_9_7 len=1";
  return fsckText(files)
    .replace(/(.*block\(s\)):/s, "$1, OPENFORWRITE:")
    .replace("\nStatus:", `\n${open} Expected_repl=1  [${host}]\nStatus:`);
}

test("`except` cannot leave out every block, though fsck's total omits one being written", async () => {
  const text = withLastFileOpen([fileAt("/a/f", [HOSTS[0]])], HOSTS[0]);
  expect((await audit(text)).blocks).toBe(1);
  await expect(audit(text, { except: ["/a"] })).rejects.toThrow("leaves out every block");
});

test("`except` counts a file once, though its open block is held back", async () => {
  const text = withLastFileOpen([fileAt("/a", [HOSTS[0]]), fileAt("/b", [HOSTS[0]])], HOSTS[1]);
  expect(await audit(text, { except: ["/b"] })).toMatchObject({ files: 1, leftOut: { files: 1 } });
});

test("a loss counts a file once, though its open block is held back", async () => {
  const files = [fileAt("/a/safe", [HOSTS[2]]), fileAt("/b/log", [HOSTS[0]])];
  const text = withLastFileOpen(files, HOSTS[1]);
  expect((await audit(text, { fail: ["/r1"] })).failure.loss).toMatchObject({
    blocks: 2,
    files: 1,
    worstDirectories: [{ path: "/b", blocks: 2, files: 1 }],
  });
  expect((await audit(text, { fail: ["192.0.2.2"] })).failure.loss.files).toBe(1);
});

test("a loss counts open files of one path in two name services as two", async () => {
  const first = withLastFileOpen([fileAt("/log", [HOSTS[0]])], HOSTS[2]);
  const second = inOtherPool(withLastFileOpen([fileAt("/log", [HOSTS[2]])], HOSTS[0]));
  const { failure } = await audit(first + second, { fail: ["/r1"] });
  expect(failure.loss).toMatchObject({ blocks: 2, files: 2 });
});

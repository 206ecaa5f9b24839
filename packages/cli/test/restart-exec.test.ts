import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, topo } from "./run-topo";

const FSCK = readFileSync(new URL("../../../examples/fsck.txt", import.meta.url), "utf8");
const PATHS = [...new Set(FSCK.match(/\/\w+\/rack\d\/[\d.]+:9866/g))].sort();
const TOPO = fileURLToPath(new URL("../bin/topo.cjs", import.meta.url));

/** A NameNode's web port, whose DataNodes `dn1` to `dn9` never stop. All but the last rack is done. */
async function prepare({ nameOf = (at) => `dn${at + 1}`, done = "/east", daysOld = 0 } = {}) {
  const nodes = PATHS.map((path, at) => [
    `${nameOf(at)}:9866`,
    { xferaddr: path.split("/")[3], lastContact: 0, lastBlockReport: 100 },
  ]);
  const LiveNodes = JSON.stringify(Object.fromEntries(nodes));
  const beans = [
    {
      State: "active",
      HostAndPort: "nn:8020",
      Safemode: "",
      BlockPoolId: "BP-1",
      NameJournalStatus: "[]",
      LiveNodes,
      DeadNodes: "{}",
      SnapshottableDirectories: [],
    },
  ];
  const pages = {
    "/fsck": FSCK,
    "/jmx": JSON.stringify({ beans }),
    "/conf": JSON.stringify({ properties: [] }),
  };
  const server = createServer(({ url }, response) => response.end(pages[url.split("?")[0]]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const live = ["--namenode", `127.0.0.1:${server.address().port}`, "--done", "done.txt"];
  const cwd = folderWith({ "done.txt": done });
  const written = new Date(Date.now() - daysOld * 86_400_000);
  utimesSync(join(cwd, "done.txt"), written, written);
  const read = (name) => existsSync(join(cwd, name)) && readFileSync(join(cwd, name), "utf8");
  const env = { PATH: process.env.PATH, USER: "me", TMPDIR: cwd };
  return { line: ["restart", ...live], cwd, env, read };
}

async function restart(flags, options) {
  const { line, cwd, env, read } = await prepare(options);
  return { ...(await topo([...line, ...flags], { cwd, env })), read };
}

test("runs nothing without a yes", async () => {
  const { exit, stdout, stderr, read } = await restart(["--exec", "echo > ran"]);
  expect([exit, stdout, read("ran"), read("done.txt")]).toEqual([2, "", false, "/east"]);
  expect(stderr).toMatch(/dn7 dn8 dn9.*Add --yes/s);
});

test("gives the host in the environment, and adds it to --done", { timeout: 30_000 }, async () => {
  const exec = ["--exec", 'echo "$TOPO_SERVERS $TOPO_RACK"', "--yes", "--trust-exec"];
  const { exit, stdout, stderr, read } = await restart(exec);
  expect([exit, stdout]).toEqual([0, "Restarted 3 hosts in 1 batch. None is left.\n"]);
  expect(stderr).toContain("dn7: 198.51.100.11:9866 /west/rack1\n");
  expect(read("done.txt").trim().split("\n").sort()).toEqual([
    expect.stringMatching(/^# This restart was finished at 2/),
    "/east",
    ...[1, 2, 3].map((at) =>
      expect.stringMatching(`^198.51.100.1${at}:9866 # dn${6 + at} restarted 2`),
    ),
  ]);
});

test.each([
  ["exit 3", /failed for dn7, which may be down. It ended with status 3/],
  ["true", /Gave up.*dn7 has sent no new block report/],
])("stops short after the command %s", { timeout: 30_000 }, async (command, reason) => {
  const { exit, stdout, read } = await restart([
    "--exec",
    command,
    "--yes",
    "--wait",
    "4s",
    "--json",
  ]);
  expect([exit, read("done.txt")]).toEqual([1, "/east\n"]);
  expect(JSON.parse(stdout)).toEqual({
    complete: false,
    restarted: [],
    reason: expect.stringMatching(reason),
  });
});

test("a command that outlasts --wait goes on, and no new run begins beside it", async () => {
  const { line, cwd, env } = await prepare();
  const waiting = "until [ -e go ] || [ ! -e done.txt ]; do sleep 0.1; done";
  const run = (command) =>
    topo([...line, "--exec", command, "--yes", "--wait", "4s", "--trust-exec"], { cwd, env });
  expect((await run(waiting)).stderr).toMatch(/Gave up.*dn7 is still running its command/);
  expect(await run("true")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("dn7 is still running, as process"),
  });
  writeFileSync(join(cwd, "go"), "");
  await expect.poll(async () => (await run("true")).exit, { timeout: 60_000 }).toBe(0);
});

test.each([
  ["was finished at 2020", { done: "/east\n# This restart was finished at 2020-01-01T00:00:00Z" }],
  ["last written 30 days ago", { daysOld: 30 }],
  ["names every running host", { done: "/east\r\n/west\r\n" }],
])("refuses a --done file that %s", async (words, options) => {
  const { exit, stdout, stderr, read } = await restart(["--exec", "echo > ran", "--yes"], options);
  expect([exit, stdout, read("ran")]).toEqual([2, "", false]);
  expect(stderr).toContain(words);
});

test.for([
  ["SIGHUP", (child) => child.kill("SIGHUP"), /Stopping when this batch is back: dn7 dn8 dn9/],
  ["a closed stderr", (child) => child.stderr.destroy(), /not finished/],
  ["SIGKILL", (child) => child.kill("SIGKILL"), /output is kept in/],
  [
    "a second Ctrl-C",
    (child) => child.kill("SIGINT") && child.stderr.once("data", () => child.kill("SIGINT")),
    /no longer watched: dn7 dn8 dn9/,
  ],
])("a command runs to its end after %s", async ([, disturb, words]) => {
  const { line, cwd, env, read } = await prepare();
  const command = `echo >> stopped; until [ -e go ] || [ ! -e done.txt ]; do sleep 0.1; done; echo patching; sleep 1; echo more; echo >> started`;
  const flags = ["--exec", command, "--yes", "--trust-exec"];
  const child = spawn(process.execPath, [TOPO, ...line, ...flags], { cwd, env });
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const soon = (value) => expect.poll(value, { timeout: 30_000 });
  await soon(() => read("stopped") === "\n\n\n" && output.includes("is kept")).toBe(true);
  disturb(child);
  writeFileSync(join(cwd, "go"), "");
  expect((await closed)[0]).not.toBe(0);
  expect(output).toMatch(words);
  await soon(() => read("started")).toBe("\n\n\n");
  expect(read(`${/topo-exec-\w+/.exec(output)}/1-dn7.log`)).toBe("patching\nmore\n");
});

test("passes on no host name that could be an option or a command", {
  timeout: 30_000,
}, async () => {
  const nameOf = (at) => (at % 2 ? `-o${at}` : `$(date)${at}`);
  const { exit, stderr, read } = await restart(["--exec", "echo > ran", "--yes"], { nameOf });
  expect([exit, read("ran")]).toEqual([1, false]);
  expect(stderr).toContain("is not a host name");
});

test.each([
  ["--exec true", /watches a live cluster/],
  ["--yes", /no effect without --exec/],
  ["--quorum a b --quorum c d", /as one list/],
  ["--quorum a,b --quorum c", /as one list/],
])("refuses %s with a listing", async (flags, message) => {
  const result = await topo(`restart fsck.txt ${flags}`, { files: { "fsck.txt": FSCK } });
  expect(result).toMatchObject({ exit: 2, stderr: expect.stringMatching(message) });
});

test.each(["A B C", "A,B,C", "A --quorum B --quorum C", "A,B,x --quorum B,C,y --quorum A,C,z"])(
  "keeps the hosts of --quorum %s apart",
  async (names) => {
    const hosts = { A: "198.51.100.11", B: "198.51.100.12", C: "198.51.100.13" };
    const line = `restart fsck.txt --json --quorum ${names.replace(/[ABC]/g, (key) => hosts[key])}`;
    const { batches } = JSON.parse((await topo(line, { files: { "fsck.txt": FSCK } })).stdout);
    expect(batches.slice(-3)).toEqual(Object.values(hosts).map((host) => [`${host}:9866`]));
  },
);

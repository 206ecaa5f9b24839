// topo against a real HDFS with Kerberos, HTTPS only and block tokens.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { addressOf, save } from "../support/hdfs/racks.mjs";
import { waitFor } from "../support/hdfs-cluster.mjs";
import { startSecuredHdfs } from "../support/secured-hdfs.mjs";
import { topo } from "../support/topo-async.mjs";

const HOSTS = [11, 12, 21, 22];
let hdfs;

beforeAll(async () => {
  hdfs = await startSecuredHdfs(HOSTS, { "dfs.namenode.decommission.interval": 1 });
  await hdfs.writeFile("/data/a", { bytes: 4096, blockSize: 1024 });
  await hdfs.writeFile("/user/alice/b");
  await hdfs.run("dfs", "-chown", "-R", "alice", "/user/alice");
  await hdfs.run("dfs", "-chmod", "700", "/data");
});
afterAll(() => hdfs?.stop());

/** With neither hdfs nor Java on the PATH. */
function withCurlOnly(env) {
  const curl = spawnSync("sh", ["-c", "command -v curl"], { encoding: "utf8" }).stdout.trim();
  const PATH = mkdtempSync(join(hdfs.folder, "bin-"));
  symlinkSync(curl, join(PATH, "curl"));
  return { ...env, PATH };
}

test("after kinit, audit and check take the web route, with no Java", async () => {
  const env = withCurlOnly(hdfs.envOf("hdfs"));
  for (const target of [hdfs.url, "hdfs", `hdfs://${hdfs.address}:8020`]) {
    const audit = await topo(["audit", "--namenode", target, "--json"], env);
    expect(audit).toMatchObject({
      stderr: `Reading ${hdfs.url} from its web port.\n`,
      json: { blocks: 5, missing: 0, doubts: [] },
    });
    expect(audit.stdout).not.toContain("hadoop.auth");
  }
  const rows = HOSTS.map((host) => `${addressOf(host)} dn${host}.test /rack${host < 22 ? 1 : 2}\n`);
  const table = save(hdfs, "table", rows.join(""));
  const { json } = await topo(["check", "--table", table, "--namenode", hdfs.url, "--json"], env);
  expect(json.findings.filter(({ severity }) => severity === "error")).toMatchObject([
    { code: "cluster-differs", line: 3 },
  ]);
});

test("an ordinary user audits their own directory, and no more", async () => {
  const audit = (...args) =>
    topo(["audit", "--namenode", "hdfs", ...args, "--json"], withCurlOnly(hdfs.envOf("alice")));
  expect((await audit("--path", "/user/alice")).json).toMatchObject({ blocks: 1, doubts: [] });
  expect(await audit()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Permission denied: user=alice.*--path/),
  });
});

test("hdfs reads it where the certificate is not trusted", async () => {
  const env = { ...hdfs.envOf("hdfs"), NODE_EXTRA_CA_CERTS: undefined };
  expect(await topo(["audit", "--namenode", "hdfs", "--json"], env)).toMatchObject({
    stderr: expect.stringMatching(/through hdfs\.\n.*certificate is not trusted/),
    json: { blocks: 5, missing: 0, doubts: [] },
  });
});

test("topo apply decommissions a host, and brings it back", async () => {
  const env = hdfs.envOf("hdfs");
  const folder = join(hdfs.folder, "retire");
  const live = ["--namenode", "hdfs"];
  const planned = await topo(["plan", ...live, "--drain", addressOf(12), "--out", folder], env);
  expect(planned.status, planned.stdout + planned.stderr).toBe(0);
  const apply = (...flags) =>
    topo(["apply", folder, ...live, "--hosts-file", hdfs.excludeFile, "--yes", ...flags], env);
  const retired = async () =>
    (await hdfs.run("dfsadmin", "-report")).stdout.match(/: Decommissioned/g);
  const applied = await apply();
  expect(applied, applied.stderr).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("You may stop dn12.test"),
  });
  expect(await retired()).toHaveLength(1);
  expect((await apply("--rollback")).status).toBe(0);
  expect([await retired(), readFileSync(hdfs.excludeFile, "utf8")]).toEqual([null, ""]);
});

async function errorFor(url, env) {
  const { status, stdout, stderr } = await topo(["audit", "--namenode", url], env);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  return stderr;
}

test("names a missing ticket", async () => {
  expect(await errorFor(hdfs.url, hdfs.envOf())).toContain("you have no ticket. Run kinit.");
});

test("names an expired ticket", async () => {
  const env = hdfs.envOf("hdfs", "-l", "2s");
  const isRefused = async () => (await topo(["print", "--namenode", hdfs.url], env)).status !== 0;
  await waitFor("the ticket to expire", isRefused);
  expect(await errorFor(hdfs.url, env)).toContain("ticket has expired. Run kinit.");
});

test("names a service that Kerberos does not know", async () => {
  const alias = createServer((client) => {
    pipeline(client, connect(9871, hdfs.address), client, () => {});
  }).listen(9871, hdfs.alias);
  onTestFinished(() => void alias.close());
  await once(alias, "listening");
  expect(await errorFor(`https://${hdfs.alias}:9871`, hdfs.envOf("hdfs"))).toContain(
    `Kerberos knows no service HTTP/${hdfs.alias}.`,
  );
});

test("names an untrusted certificate", async () => {
  const env = { ...hdfs.envOf("hdfs"), NODE_EXTRA_CA_CERTS: undefined };
  expect(await errorFor(hdfs.url, env)).toMatch(/certificate is not trusted.*NODE_EXTRA_CA_CERTS/);
});

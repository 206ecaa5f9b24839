// topo restart --exec on real servers. The two clusters run side by side, as they mostly wait.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openHdfs, restartableHdfs } from "@topo/connect";
import { test } from "vitest";
import { addressOf, rackSettings } from "../support/hdfs/racks.mjs";
import { startHdfs, waitFor } from "../support/hdfs-cluster.mjs";
import { startKafka } from "../support/kafka-cluster.mjs";
import { repositoryPath } from "../support/manual.mjs";
import { topo } from "../support/topo-async.mjs";

const ORDERS = [
  [1, 3, 4],
  [2, 4, 3],
  [3, 1, 4],
  [4, 2, 3],
];
const HOSTS = [11, 12, 21, 22, 31, 32];

test.concurrent("an HA pair is read across a failover, and restarted under a writer", async ({
  expect,
  onTestFinished,
}) => {
  const folder = mkdtempSync(join(tmpdir(), "topo-rolling-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const hdfs = await startHdfs({
    settings: rackSettings({ folder }),
    dataNodes: HOSTS.map((host) => ({ address: addressOf(host) })),
    journalNodes: [11, 12, 21].map(addressOf),
  });
  onTestFinished(() => hdfs.stop());
  const env = { ...hdfs.env, HADOOP_CONF_DIR: hdfs.confFolder };
  const second = hdfs.url.replace("9870", "9871");
  const audit = (...target) => topo(["audit", "--namenode", ...target, "--json"], env);
  await hdfs.writeFile("/first", { bytes: 8192, blockSize: 1024 });
  for (const target of ["prod", second]) {
    expect(await audit(target)).toMatchObject({
      stderr: expect.stringContaining(hdfs.url),
      json: { blocks: 8 },
    });
  }
  await hdfs.haAdmin("-transitionToStandby", "a");
  expect(await audit("prod")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("No NameNode of prod is active"),
  });
  await hdfs.haAdmin("-transitionToActive", "b");
  await hdfs.writeFile("/second");
  for (const target of [["prod"], [hdfs.url], [hdfs.url, second]]) {
    expect(await audit(...target)).toMatchObject({
      stderr: `Reading ${second} from its web port.\n`,
      json: { blocks: 9 },
    });
  }
  expect((await audit("prod", "--tools")).json).toMatchObject({ blocks: 9 });

  const opened = await openHdfs(["prod"], { env });
  const cluster = restartableHdfs(opened);
  const pulse = await cluster.pulse([...(await cluster.pulse()).servers.keys()]);
  const { quorums } = await opened.read();
  expect(quorums[1]).toMatchObject({ needs: 1, hosts: { length: 2 }, down: [] });
  expect([...pulse.servers.values()].filter(({ started }) => started > 0)).toHaveLength(6);

  // The command only leaves a note and returns, as a reboot does. The DataNode stops later.
  const [asked, done] = [join(folder, "asked"), join(folder, "done")];
  const exec = [
    "--exec",
    'echo "$TOPO_SERVERS" >> "$ASKED"',
    "--yes",
    "--wait",
    "5m",
    "--done",
    done,
  ];
  const restart = topo(
    ["restart", "--namenode", "prod", "--ignore-open-files", ...exec, "--json"],
    { ...env, ASKED: asked, TMPDIR: folder },
  );
  let isOver = false;
  restart.then(() => {
    isOver = true;
  });
  const written = [];
  const writer = (async () => {
    for (; !isOver; await sleep(700)) {
      await hdfs.writeFile(`/log/${written.length}`);
      written.push(`/log/${written.length}`);
    }
  })();
  const away = new Set();
  const together = [];
  const restarts = new Map();
  async function bounce(address) {
    together.push([...away.add(address)].sort().join(" "));
    await sleep(3000);
    await hdfs.stopDataNodes(address);
    await sleep(2000);
    away.delete(address);
    await hdfs.startDataNode({ address });
  }
  await waitFor(
    "the restart to end",
    () => {
      const addresses = existsSync(asked)
        ? readFileSync(asked, "utf8").match(/^[\d.]+(?=:\d+\n)/gm)
        : [];
      for (const address of addresses ?? [])
        if (!restarts.has(address)) restarts.set(address, bounce(address));
      return isOver;
    },
    { seconds: 300 },
  );
  expect(away.size).toBe(0);
  await Promise.all([writer, ...restarts.values()]);
  const { status, stderr, json } = await restart;
  expect(status, stderr).toBe(0);
  // The two JournalNodes of /rack1 never go together.
  expect(json.restarted.map((batch) => batch.toSorted().join(" ")).sort()).toEqual([
    "dn11.test",
    "dn12.test",
    "dn21.test dn22.test",
    "dn31.test dn32.test",
  ]);
  expect(together.filter((hosts) => !/^(\S+|\S+\.(2|3)1 \S+\.\2(2))$/.test(hosts))).toEqual([]);
  expect(readFileSync(asked, "utf8").trim().split("\n")).toHaveLength(6);
  expect(readFileSync(done, "utf8").match(/ restarted /g)).toHaveLength(6);
  expect((await hdfs.run("dfs", "-cat", ...written)).stdout).toHaveLength(1024 * written.length);

  await hdfs.stopNameNode();
  expect((await audit("prod")).json).toMatchObject({ missing: 0, files: written.length + 2 });
});

test.concurrent("a restart of Kafka keeps the quorum, elects leaders, and loses no write", async ({
  expect,
  onTestFinished,
}) => {
  // A broker cannot register again until its last session has ended.
  const settings = { "broker.session.timeout.ms": 9000, "auto.leader.rebalance.enable": false };
  const kafka = await startKafka(["a", "a", "b", "c"], {
    byAddress: true,
    controllers: 3,
    settings,
  });
  onTestFinished(() => kafka.stop());
  kafka.createTopic(
    "orders",
    ORDERS.map((ids) => ids.join(":")).join(","),
    "min.insync.replicas=2",
  );
  const live = ["--bootstrap-server", kafka.server];
  const [asked, done, table] = ["asked", "done", "table"].map((name) => join(kafka.folder, name));

  writeFileSync(table, `${kafka.hostOf(1)} /a\n${kafka.hostOf(2)} /b\n${kafka.hostOf(3)} /b\n`);
  const { findings } = (await topo(["check", "--table", table, ...live, "--json"])).json;
  const errors = findings.filter(({ severity }) => severity === "error");
  expect(errors.map(({ code, line }) => [code, line])).toEqual([
    ["cluster-differs", 2],
    ["unmapped-host", undefined],
  ]);
  expect((await topo(["resolve", ...live, kafka.hostOf(4)])).stdout).toBe("/c\n");

  const stopWriting = await kafka.produce("orders");
  const leader = /LeaderId:\s+(\d)/.exec(
    kafka.tool("MetadataQuorumCommand", "describe", "--status"),
  )[1];
  // Brokers 1 and 2 share a rack and no partition, so only the quorum keeps them apart.
  const { batches } = (await topo(["restart", ...live, "--json"])).json;
  expect(batches.toSorted()).toEqual([["1"], ["2"], ["3"], ["4"]]);
  expect(batches.at(-1)).toEqual([leader]);

  writeFileSync(asked, "");
  const askedSoFar = () => readFileSync(asked, "utf8").match(/\d+/g) ?? [];
  const env = { PATH: process.env.PATH, TMPDIR: kafka.folder, ASKED: asked };
  const line = ["restart", ...live, "--done", done, "--wait", "5m", "--yes", "--exec"];
  const note = 'echo "$TOPO_SERVERS" >> "$ASKED"';

  // The terminal closes between the command's stop and its start.
  const patch = `${note}; until [ -e "$ASKED.go" ]; do sleep 0.1; done; echo patching; touch "$ASKED.start"`;
  const program = repositoryPath("packages/cli/bin/topo.cjs");
  const hungUp = spawn(process.execPath, [program, ...line, patch], { env });
  const exited = once(hungUp, "exit");
  onTestFinished(() => hungUp.kill("SIGKILL"));
  await waitFor("the first command", () => askedSoFar().length > 0);
  const [patched] = askedSoFar();
  await kafka.stopBroker(Number(patched));
  hungUp.stderr.destroy();
  hungUp.kill("SIGHUP");
  writeFileSync(`${asked}.go`, "");
  await waitFor("the command to go on", () => existsSync(`${asked}.start`));
  await kafka.startBroker(Number(patched));
  expect([(await exited)[0], askedSoFar()]).toEqual([1, [patched]]);
  expect(readFileSync(done, "utf8")).toMatch(new RegExp(`^${patched} # \\S+ restarted`));

  function demote(id) {
    const replicas = ORDERS[id - 1];
    const partition = { topic: "orders", partition: id - 1 };
    const partitions = [{ ...partition, replicas: [...replicas.slice(1), replicas[0]] }];
    const file = join(kafka.folder, "demote.json");
    writeFileSync(file, JSON.stringify({ version: 1, partitions }));
    kafka.tool("reassign.ReassignPartitionsCommand", "--execute", "--reassignment-json-file", file);
    kafka.tool(
      "LeaderElectionCommand",
      "--election-type",
      "preferred",
      "--path-to-json-file",
      file,
    );
  }

  // This command only leaves a note and returns, as a reboot does. The broker stops later.
  let result;
  let news = "";
  topo([...line, note], env, (text) => {
    news += text;
  }).then((ended) => {
    result = ended;
  });
  for (let restarts = 1; !result; await sleep(200)) {
    const id = Number(askedSoFar()[restarts]);
    if (!id) continue;
    // It hands its leaderships over well before it stops. Nothing marks the moment of a false "back".
    if (restarts === 1) {
      demote(id);
      await sleep(8000);
    }
    await kafka.stopBroker(id);
    // Unlike a machine, these brokers can be back within one poll, which a controller's failover holds up.
    await waitFor("topo to find it down", () => news.includes(`${kafka.hostOf(id)} is down`));
    expect(askedSoFar()).toHaveLength(++restarts);
    expect(await kafka.startBroker(id)).toBe("done");
  }
  expect(result, result.stderr).toMatchObject({
    status: 0,
    stdout: "Restarted 3 brokers in 3 batches. None is left.\n",
  });
  expect(askedSoFar().at(-1)).toBe(leader);
  const partitions = [
    ...kafka
      .tool("TopicCommand", "--describe")
      .matchAll(/Leader: (\d)\tReplicas: (\d).*Isr: (\S+)/g),
  ];
  expect(partitions.map(([, leads, first, isr]) => [leads === first, isr.length])).toEqual(
    Array(4).fill([true, 5]),
  );
  const writes = await stopWriting();
  expect(writes).toMatchObject({ refused: 0, lost: 0 });
  expect(writes.acknowledged).toBeGreaterThan(0);

  const again = await topo([...line, "true"], env);
  expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining("was finished at") });
});

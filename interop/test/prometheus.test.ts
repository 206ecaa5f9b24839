// The metrics against Prometheus's own tools, and the manual's cron entry.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { auditListing, reportMetrics } from "@topo/audit";
import { describe, expect, onTestFinished, test } from "vitest";
import { blocksOf, repositoryPath, repositoryText, workspace } from "../support/manual.mjs";

const listing = (name) =>
  repositoryText(`packages/audit/test/fixtures/hadoop2/${name}/fsck-racks.txt`);
const RULES = repositoryPath("examples/prometheus-alerts.yml");
const ODD_NAME = 'a"b\\n|<é\nc\\';

/** Writes the metrics of an HDFS and a Kafka cluster into one folder, with every optional series. */
function writeMetrics(folder) {
  const fixtures = repositoryPath("packages/audit/test/fixtures");
  const kafka = repositoryPath("examples/kafka-grown");
  folder.write(
    "racks.json",
    JSON.stringify(
      [1, 2, 3, 4, 5, 6].map((at) => ({ name: `127.0.0.1${at}`, location: `/r"${at % 3}\\|<é` })),
    ),
  );
  const { stderr } = folder.sh(
    `topo audit "$F/hadoop2/rack-down/fsck-locations.txt" --report "$F/hadoop2/rack-down/report.txt" --table racks.json --fail dn4 --baseline "$F/baselines/v0-degraded.json" --all --cluster "$NAME" --format prometheus --out hdfs.prom
     topo audit "$K/topics.txt" --brokers "$K/brokers.txt" --all --format prometheus --out kafka.prom`,
    { F: fixtures, K: kafka, NAME: ODD_NAME },
  );
  expect(stderr).not.toContain("error");
}

const samplesOf = (text) => text.split("\n").filter((line) => line.startsWith("topo_"));

test("promtool finds no fault in the metrics", () => {
  const folder = workspace();
  writeMetrics(folder);
  for (const file of ["hdfs.prom", "kafka.prom"]) {
    const { status, stdout, stderr } = folder.sh(`promtool check metrics < ${file}`);
    expect([status, stdout + stderr]).toEqual([0, ""]);
  }
  expect(folder.sh("sed s/_bytes/_kilobytes/ hdfs.prom | promtool check metrics").status).not.toBe(
    0,
  );
});

test("node_exporter serves every sample of two clusters, with odd names intact", async () => {
  const folder = workspace();
  writeMetrics(folder);
  const exporter = spawn("prometheus-node-exporter", [
    "--web.listen-address=127.0.0.1:0",
    "--collector.disable-defaults",
    "--collector.textfile",
    `--collector.textfile.directory=${folder.cwd}`,
  ]);
  await once(exporter, "spawn");
  onTestFinished(() => void exporter.kill());
  let address;
  for await (const line of createInterface(exporter.stderr)) {
    address = /Listening on.*(127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) break;
  }
  const served = await (await fetch(`http://${address}/metrics`)).text();
  expect(served).toContain("\nnode_textfile_scrape_error 0\n");
  expect(samplesOf(served)).toHaveLength(
    samplesOf(folder.read("hdfs.prom") + folder.read("kafka.prom")).length,
  );
  // For these characters, JSON escapes as Prometheus does.
  expect(served).toContain(
    `topo_audit_missing_blocks{cluster=${JSON.stringify(ODD_NAME)},system="hdfs"} 41\n`,
  );
  expect(served).toContain(`domain=${JSON.stringify('/r"1\\|<é')}`);
});

const metricsOf = async (text, cluster) =>
  reportMetrics(
    { ...(await auditListing(text)), listedAt: new Date(0).toISOString() },
    { cluster },
  );

/** `sources` are metrics, each with the number of minutes for which it is served. */
function expectAlerts(sources, time, names) {
  const folder = workspace();
  const input_series = sources.flatMap(([metrics, minutes]) =>
    samplesOf(metrics).map((line) => {
      const [, series, value] = /(.*) (\S+)$/.exec(line);
      return { series, values: `${value}+0x${minutes}` };
    }),
  );
  const firing = {
    expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: time,
    exp_samples: names.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  };
  const tests = [{ interval: "1m", input_series, promql_expr_test: [firing] }];
  folder.write("test.yml", JSON.stringify({ rule_files: [RULES], tests }));
  const { status, stdout, stderr } = folder.sh("promtool test rules test.yml");
  expect(status, stdout + stderr).toBe(0);
}

describe("the example rules", () => {
  test.each([
    ["healthy", []],
    ["degraded", ["TopoReplicasAtRisk", "TopoRackFailureLosesData"]],
    ["rack-down", ["TopoDataMissing", "TopoReplicasAtRisk", "TopoRackFailureLosesData"]],
  ])("for the %s cluster fire %j", async (name, alerts) => {
    expectAlerts([[await metricsOf(listing(name)), 60]], "30m", alerts);
  });

  test.each([
    ["kafka-two-zones-stop-writes", ["TopoRackFailureStopsWrites"]],
    [
      "baseline-below-min-isr",
      ["TopoWritesRefused", "TopoReplicasAtRisk", "TopoRackFailureStopsWrites"],
    ],
  ])("for %s fire %j", (name, alerts) => {
    const { stdout } = workspace().sh(
      'topo audit "$C/topics.txt" --brokers "$C/brokers.txt" --format prometheus',
      {
        C: repositoryPath(`packages/cli/test/fixtures/cases/${name}`),
      },
    );
    expectAlerts([[stdout, 60]], "30m", alerts);
  });

  test("fire for a disk that is nearly full, which has a series of its own", async () => {
    const report = await auditListing(listing("healthy"));
    const fullestDisk = { path: "/data2", capacity: 100, used: 99, tooFull: true };
    const hosts = report.hosts.map((host, at) => (at === 0 ? { ...host, fullestDisk } : host));
    const metrics = reportMetrics({ ...report, hosts, fullDisks: 1 });
    expect(metrics.match(/^topo_audit_fullest_disk.*/gm)).toEqual([
      `topo_audit_fullest_disk_used_ratio{system="hdfs",host="${hosts[0].name}",disk="/data2"} 0.99`,
    ]);
    expectAlerts([[metrics, 60]], "30m", ["TopoDiskFull"]);
  });

  test("fire when no rack is known", async () => {
    const text = listing("healthy").replace(/\/dc1\/rack\d/g, "/default-rack");
    expectAlerts([[await metricsOf(text), 60]], "30m", ["TopoUnverified"]);
  });

  test("fire when the listing is old, and not before", async () => {
    const sources = [[await metricsOf(listing("healthy")), 28 * 60]];
    expectAlerts(sources, "25h", []);
    expectAlerts(sources, "27h", ["TopoAuditStale"]);
  });

  test("fire when the metrics never came, or those of one cluster went", async () => {
    const [east, west] = await Promise.all(
      ["east", "west"].map((name) => metricsOf(listing("healthy"), name)),
    );
    expectAlerts([], "30m", ["TopoAuditFailed"]);
    expectAlerts(
      [
        [east, 10],
        [west, 90],
      ],
      "1h",
      ["TopoAuditFailed"],
    );
  });
});

describe("the manual's cron entry", () => {
  const [crontab] = blocksOf("docs/monitoring.md", "crontab");
  const [, entry] = /^30 2 \* \* \* (.*)$/m.exec(crontab);

  test("has no percent sign, which cron would take for a line break", () => {
    expect(entry).not.toContain("%");
  });

  test("raises an alert in place of last night's figures when the NameNode is away", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    await once(server.close(), "close");
    const folder = workspace();
    const healthy = await metricsOf(listing("healthy"));
    folder.write("topo.prom", healthy);
    const local = entry.replace("nn1:9870", `127.0.0.1:${port}`).replace(/\S+$/, "topo.prom");
    expect(folder.sh(local).status).toBe(2);
    const metrics = folder.read("topo.prom");
    expect(samplesOf(metrics)).toEqual(['topo_audit_failed{system="hdfs"} 1']);
    expect(folder.sh("promtool check metrics < topo.prom").status).toBe(0);
    // Another cluster's healthy figures must not cover for it.
    expectAlerts(
      [
        [metrics, 60],
        [await metricsOf(listing("healthy"), "west"), 60],
      ],
      "30m",
      ["TopoAuditFailed"],
    );
  });
});

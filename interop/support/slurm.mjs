// Slurm's own parsers. Its controller runs in a network namespace that has only loopback.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

function configure(folder, lines = []) {
  const settings = [
    "ClusterName=test",
    `SlurmctldHost=${hostname().split(".")[0]}(127.0.0.1)`,
    "SlurmUser=root",
    "AuthType=auth/none",
    "CredType=cred/none",
    "TopologyPlugin=topology/tree",
    `StateSaveLocation=${folder}`,
    `SlurmctldPidFile=${join(folder, "pid")}`,
  ];
  writeFileSync(join(folder, "slurm.conf"), [...settings, ...lines, ""].join("\n"));
  return { env: { ...process.env, SLURM_CONF: join(folder, "slurm.conf") }, encoding: "utf8" };
}

function run(command, args, options) {
  const result = spawnSync(command, args, options);
  if (result.error) throw result.error;
  return result;
}

/** The names that `scontrol` makes of a host list; undefined when it refuses the list. */
export function slurmHostnames(folder, hostlist) {
  const { stdout, stderr } = run("scontrol", ["show", "hostnames", hostlist], configure(folder));
  return /invalid/i.test(stdout + stderr) ? undefined : stdout.split("\n").filter(Boolean);
}

// There is no flag that only checks, so the controller is started and asked. Without a second
// address on loopback, glibc resolves nothing there.
const SHOW_TOPOLOGY = `
  busybox ip link set lo up && busybox ip addr add 127.0.0.2/8 dev lo || exit
  slurmctld -D -c -i >&2 & pid=$!
  for try in $(seq 300); do
    kill -0 $pid 2>/dev/null || exit 1
    scontrol ping 2>/dev/null | grep -q UP && break
    sleep 0.2
  done
  scontrol show topology; status=$?
  kill -9 $pid
  exit $status`;

/** `scontrol show topology` of a controller with this topology.conf and these nodes. */
export function slurmTopology(folder, topologyConf, nodes) {
  writeFileSync(join(folder, "topology.conf"), topologyConf);
  const lines = nodes.map((name, i) => `NodeName=${name} NodeAddr=127.0.1.${i + 1}`);
  const options = configure(folder, [...lines, "PartitionName=p Nodes=ALL"]);
  return run("unshare", ["--net", "sh", "-c", SHOW_TOPOLOGY], options);
}

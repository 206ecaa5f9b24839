// What each release's NamenodeFsck, RouterFsck and DFSAdmin print of a true cluster.
import { blockName } from "../support";

const TIME = "Sun Jan 03 12:00:00 UTC 2027";
const NAME_SERVICES = ["logs", "web"];
const SIZE = 2 ** 30;

const isAlive = ({ condition }) => condition !== "dead" && condition !== "dying";
const ownRacks = (hosts) => new Set(hosts.map(({ ownLocation }) => ownLocation)).size;

function stateOf({ host, isCorrupt }, { maintenance }) {
  if (host.condition === "leaving") return "DECOMMISSIONING";
  if (host.condition === "maintenance" && maintenance) return "IN MAINTENANCE";
  if (isCorrupt) return "CORRUPT";
  return ["silent", "dead"].includes(host.condition) ? "STALE_NODE" : "LIVE";
}

function replicaText(block, replica, view) {
  const { name, ownLocation, upgradeDomain } = replica.host;
  const part =
    block.coding && !block.open ? `${blockName(block, block.serial, replica.part)}:` : "";
  const host = view.racks ? `${ownLocation}/${name}` : `DatanodeInfoWithStorage[${name},DS-1,DISK]`;
  const domain = upgradeDomain && view.details ? `(ud=${upgradeDomain})` : "";
  return `${part}${host}${domain}${view.details ? `(${stateOf(replica, view)})` : ""}`;
}

/** The NameNode's account of one block: its warnings, its line, and how the summary counts it. */
function account(block, index, path, pool, { view, hosts }) {
  const isOld = view.release.startsWith("2");
  const id = blockName(block, block.serial);
  const name = `${pool}:${id}_7`;
  // The hosts of an open block are those that were chosen for it, dead or not.
  const listed = block.replicas.filter(({ host }) => block.open || host.condition !== "dead");
  const list = `[${listed.map((replica) => replicaText(block, replica, view)).join(", ")}]`;
  const head = `${index}. ${name} len=${block.bytes}`;
  if (block.open && view.release === "2.7") {
    const expected = listed.map(({ host }) => `ReplicaUC[[DISK]DS-1:NORMAL:${host.name}|RBW]`);
    const braces = `{UCState=UNDER_CONSTRUCTION, truncateBlock=null, primaryNodeIndex=-1, replicas=[${expected.join(", ")}]}`;
    return { warnings: "", line: `${index}. ${name}${braces} len=${block.bytes} MISSING!` };
  }
  if (block.open && view.release === "2.10") return { warnings: "" };
  if (block.open) {
    const line = `\nUnder Construction Block:\n${head} Expected_repl=${listed.length}  ${list}`;
    return { warnings: "", line };
  }
  const sound = listed.filter(({ isCorrupt }) => !isCorrupt);
  const serving = sound.filter(({ host }) => host.condition !== "maintenance");
  const live = serving.filter(({ host }) => host.condition !== "leaving").length;
  const isCorrupt = sound.length < block.needed && listed.length >= block.needed;
  const isMissing = sound.length < block.needed && !isCorrupt;
  const isUnder = sound.length < block.target && sound.length >= block.needed;
  const racks = ownRacks(hosts.filter(isAlive));
  const wanted = Math.min(block.coding ? block.target : 2, block.target, racks);
  const lacking = ownRacks(hosts) > 1 ? wanted - ownRacks(serving.map(({ host }) => host)) : 0;
  const found =
    view.release === "2.7"
      ? `${sound.length} replica(s)`
      : `${live} live replica(s), 0 decommissioned replica(s) and ${sound.length - live} decommissioning replica(s)`;
  const warnings = [
    isCorrupt && `\n${path}: CORRUPT blockpool ${pool} block ${id}\n`,
    isUnder &&
      ` Under replicated ${name}. Target Replicas is ${block.target} but found ${found}.\n`,
    lacking > 0 &&
      ` Replica placement policy is violated for ${name}. Block should be additionally replicated on ${lacking} more rack(s).\n`,
  ];
  const count = view.release === "2.7" ? "repl" : "Live_repl";
  const line = isMissing
    ? `${head} MISSING!`
    : `${head} ${count}=${live} ${isOld ? "" : " "}${list}`;
  const isLost = isMissing || isCorrupt;
  return {
    warnings: warnings.filter(Boolean).join(""),
    line,
    isUnder,
    isLost,
    isMisplaced: lacking > 0,
  };
}

function fileText({ path, coding, target, isOpen, blocks }, accounts, { release }) {
  const policy = coding
    ? `erasure-coded: policy=RS-${coding.join("-")}-1k, `
    : `replicated: replication=${target}, `;
  const head = `${path} 1 bytes, ${release.startsWith("2") ? "" : policy}${blocks.length} block(s)${isOpen ? ", OPENFORWRITE" : ""}: `;
  const warnings = accounts.map(({ warnings }) => warnings).join("") || " OK\n";
  return `${head}${warnings}${accounts.flatMap(({ line }) => line ?? []).join("\n")}\n`;
}

/** A file that `isDeleted` is left only in the snapshots, which fsck lists first or not at all. */
function pathsOf({ files, view }) {
  const saved = files.filter(({ isOpen }) => view.snapshots && !isOpen);
  const inSnapshot = (name) =>
    saved.map((file) => ({ ...file, path: file.path.replace("/f", `/.snapshot/${name}/f`) }));
  return [...["s1", "s2"].flatMap(inSnapshot), ...files.filter(({ isDeleted }) => !isDeleted)];
}

function nameNodeText(cluster, service) {
  const { view, hosts } = cluster;
  const pool = `BP-${service + 1}-192.0.2.99-1700000000000`;
  const own = pathsOf(cluster).filter((file) => file.service === service);
  const files = own.filter(({ isOpen }) => view.openForWrite || !isOpen);
  const accounts = files.map(({ blocks, path }) =>
    blocks.map((block, at) => account(block, at, path, pool, cluster)),
  );
  const count = (flag) => accounts.flat().filter((block) => block[flag]).length;
  const status = count("isLost") > 0 ? "CORRUPT" : "HEALTHY";
  const open =
    own.length > files.length
      ? ` (Files currently being written: ${own.length - files.length})`
      : "";
  const sizes = [
    ` Number of data-nodes:\t${hosts.filter(isAlive).length}`,
    ` Number of racks:\t\t${ownRacks(hosts.filter(isAlive))}`,
  ];
  const totals = [
    ` Total blocks (validated):\t${accounts.flat().length}`,
    ` Under-replicated blocks:\t${count("isUnder")} (0.0 %)`,
    ` Mis-replicated blocks:\t\t${count("isMisplaced")} (0.0 %)`,
  ];
  const summary = view.release.startsWith("2")
    ? [` Total files:\t${files.length}`, ` Total symlinks:\t\t0${open}`, ...totals, ...sizes]
    : [...sizes, "", "Replicated Blocks:", ` Total files:\t${files.length}${open}`, ...totals];
  return [
    `FSCK started by hdfs (auth:SIMPLE) from /192.0.2.99 for path / at ${TIME}`,
    "/ <dir>",
    ...(view.snapshots ? ["/data/.snapshot <dir>"] : []),
    "/data <dir>",
    ...files.map((file, at) => fileText(file, accounts[at], view)),
    `Status: ${status}`,
    ...summary,
    ...(view.release === "3.5" || view.release === "router"
      ? [" Blocks queued for replication:\t0"]
      : []),
    `FSCK ended at ${TIME} in 1 milliseconds\n\n`,
    `The filesystem under path '/' is ${status}\n`,
  ].join("\n");
}

export function fsckOf(cluster) {
  if (cluster.view.release !== "router") return nameNodeText(cluster, 0);
  const answers = [0, 1].map((service) => {
    const nameNode = `router:8888->${NAME_SERVICES[service]}:nn0:nn${service}.example:8020-ACTIVE`;
    const isSilent = service === 1 && cluster.view.silentService;
    const answer = isSilent
      ? `Cannot query ${nameNode}: Connection refused\n`
      : nameNodeText(cluster, service);
    return `Checking ${nameNode} at nn${service}.example:9870\n\n${answer}`;
  });
  return `Federated FSCK started by hdfs (auth:SIMPLE) from /192.0.2.99 at ${TIME}\n${answers.join("\n")}\nFederated FSCK ended at ${TIME} in 3 milliseconds\n`;
}

const ADMIN_STATES = { leaving: "Decommission in progress", maintenance: "In maintenance" };

export function reportOf({ hosts, view, blocks }) {
  const heldBy = (name) =>
    blocks.filter(({ replicas }) => replicas.some(({ host }) => host.name === name)).length;
  // A Router names the service that it last heard of the DataNode from.
  const rackOf = (location, at) =>
    (view.release === "router" ? `/${NAME_SERVICES[at % 2]}` : "") + location;
  const entry = ({ name, hostname, ownLocation, upgradeDomain, condition }, at) => [
    `Name: ${name} (${hostname})`,
    `Hostname: ${hostname}`,
    ...(rackOf(ownLocation, at) === "/default-rack" ? [] : [`Rack: ${rackOf(ownLocation, at)}`]),
    ...(upgradeDomain ? [`Upgrade domain: ${upgradeDomain}`] : []),
    `Decommission Status : ${ADMIN_STATES[condition] ?? "Normal"}`,
    `Configured Capacity: ${SIZE} (1 GB)`,
    "DFS Used: 65536 (64 KB)",
    `DFS Remaining: ${SIZE - 65536} (1 GB)`,
    ...(view.countsBlocks ? [`Num of Blocks: ${heldBy(name)}`] : []),
    `Last contact: ${condition === "silent" ? TIME.replace("12:00", "11:55") : TIME}\n`,
  ];
  const section = (title, members) => [
    `${title} datanodes (${members.length}):\n`,
    ...members.flatMap(entry),
  ];
  return [
    `Configured Capacity: ${SIZE * hosts.length} (1 GB)\n`,
    ...section("Live", hosts.filter(isAlive)),
    ...section(
      "Dead",
      hosts.filter((host) => !isAlive(host)),
    ),
  ].join("\n");
}

export function tableOf({ hosts }) {
  const row = ({ hostname, name, location, condition }) =>
    `${hostname},${name.split(":")[0]},${location},${condition === "failed" ? "failed" : "active"}\n`;
  return `hostname,ip,rack,status\n${hosts
    .filter(({ isInTable }) => isInTable)
    .map(row)
    .join("")}`;
}

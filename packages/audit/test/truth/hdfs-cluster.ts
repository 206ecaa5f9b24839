// An HDFS cluster as it really is, and which parts of that its operator gets to see.
import { dice } from "../random-cluster";
import { CELL } from "../support";

const RELEASES = ["2.7", "2.10", "3.1", "3.5", "router"];
const CODINGS = [
  [2, 1],
  [3, 2],
];

/**
 * Nobody can allow for a fault that leaves no trace, so each condition comes with an input that
 * shows one:
 * - `dead`: the NameNode has dropped its replicas.
 * - `dying`: reported dead, but its replicas are still listed.
 * - `silent`: stale to the NameNode, and in truth up or down.
 * - `failed`: live to the NameNode, but down, as the table says.
 */
function conditionsFor({ release, details, report, table }) {
  return [
    "dead",
    "leaving",
    ...(report ? ["dying"] : []),
    ...(report || details ? ["silent"] : []),
    ...(table ? ["failed"] : []),
    ...(release === "2.7" ? [] : ["maintenance"]),
  ];
}

function randomView({ below, one }, clean) {
  const release = one(RELEASES);
  const racks = below(4) > 0;
  const report = below(2) === 0;
  const placeholder = one(["default-rack", "default", "rack-default"]);
  return {
    release,
    racks,
    report,
    table: below(3) === 0 || (clean && !racks && !report),
    details: release !== "2.7" && below(2) === 0,
    maintenance: below(2) === 0,
    openForWrite: below(2) === 0,
    silentService: !clean && release === "router" && below(4) === 0,
    placeholder,
  };
}

function randomHosts({ below, one }, view, clean, levels) {
  const twoLevels = below(2) === 0 || levels;
  const rackCount = 1 + below(4);
  const hasUpgradeDomains = view.report && view.release !== "2.7" && below(6) === 0;
  const unmapped = clean ? 0 : one([0, 0, 0, 2, 10]);
  const unwell = clean ? 0 : one([0, 1, 3]);
  return Array.from({ length: 5 + below(6) }, (_, at) => {
    const rack = below(rackCount);
    const location = twoLevels ? `/d${rack % 2}/r${rack}` : `/r${rack}`;
    const condition = below(10) < unwell ? one(conditionsFor(view)) : "up";
    return {
      name: `192.0.2.${at + 1}:9866`,
      hostname: `dn${at + 1}.example`,
      location,
      // Where the NameNode has it.
      ownLocation:
        below(10) < unmapped ? `${twoLevels ? "/d0" : ""}/${view.placeholder}` : location,
      isInTable: condition === "failed" || below(20) >= unmapped,
      upgradeDomain: hasUpgradeDomains ? `u${at % 5}` : undefined,
      condition,
      isUp: ["up", "leaving"].includes(condition) || (condition === "silent" && below(2) === 0),
    };
  });
}

/** One host from each rack in turn, which meets every policy. */
export function widest(hosts, count, { some }) {
  const picked = [];
  const sharing = (host) =>
    picked.filter(({ location }) => location === host.location).length +
    picked.filter(({ upgradeDomain }) => upgradeDomain && upgradeDomain === host.upgradeDomain)
      .length /
      10;
  const left = some(hosts, hosts.length);
  while (picked.length < count && left.length > 0) {
    picked.push(left.sort((a, b) => sharing(a) - sharing(b)).shift());
  }
  return picked;
}

function randomFiles(roll, hosts, view, { clean, wide }) {
  const { below, one, some } = roll;
  const sloppiness = clean ? 0 : one([0, 0, 1, 4]);
  const spoils = () => below(10) < sloppiness;
  let serial = 0;
  return Array.from({ length: 1 + below(5) }, (_, at) => {
    const coding =
      !view.release.startsWith("2") && below(4) < (wide ? 3 : 1) ? one(CODINGS) : undefined;
    const target = coding ? coding[0] + coding[1] : one(clean ? [2, 3, 3, 4] : [1, 2, 3, 3, 3, 4]);
    const isOpen = !clean && below(15) === 0;
    const count = 1 + below(2);
    const blocks = Array.from({ length: count }, (_, index) => {
      const open = isOpen && index === count - 1;
      const copies = spoils() && !open ? target - 1 + (coding ? 0 : below(3)) : target;
      const holders =
        spoils() || (wide && below(4) === 0) ? some(hosts, copies) : widest(hosts, copies, roll);
      const replicas = holders.map((host, part) => ({
        host,
        part: coding && part,
        isCorrupt: !open && spoils() && below(3) === 0,
      }));
      const needed = coding?.[0] ?? 1;
      return { serial: ++serial, coding, target, needed, open, bytes: needed * CELL, replicas };
    });
    const service = view.release === "router" ? at % 2 : 0;
    return { path: `/data/f${at}`, coding, target, isOpen, service, blocks };
  });
}

/**
 * A `clean` cluster has no fault, and its inputs hide nothing. A `wide` one is mostly
 * erasure-coded, and has some blocks placed by chance even if it is clean.
 */
export function trueHdfs(seed, { clean = false, wide = false, levels = false } = {}) {
  const roll = dice(seed);
  const view = randomView(roll, clean);
  const hosts = randomHosts(roll, view, clean, levels);
  if (clean) for (const host of hosts) host.upgradeDomain &&= `u-${host.hostname}`;
  const files = randomFiles(roll, hosts, view, { clean, wide });
  // Only a report shows where the hosts that hold nothing stand, and so how wide a group could be.
  view.report ||= clean && files.some(({ coding }) => coding);
  return { roll, view, hosts, files, blocks: files.flatMap(({ blocks }) => blocks) };
}

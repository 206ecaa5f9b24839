import { remembered, sum } from "topo-internal";
import type { Disk, FailureDomain, Host } from "../model/host";
import type { DomainReport, HostReport } from "../model/report";
import { roomOn } from "../model/room";
import type { Scan } from "../scan/scan";

function spaceOf(hosts: readonly Host[]): { capacity?: number; used?: number } {
  const reported = hosts.filter(({ status, state }) => status?.capacity && state !== "dead");
  const total = (field: "capacity" | "used") =>
    sum(reported.map(({ status }) => status![field] ?? 0));
  return reported.length > 0 ? { capacity: total("capacity"), used: total("used") } : {};
}

/** The fullest first. */
export function disksOf({ status }: Host) {
  const share = ({ used, capacity }: Disk) => used / capacity;
  return (status?.disks ?? [])
    .map((disk) => {
      const tooFull = roomOn({ total: disk.capacity, usable: disk.capacity - disk.used }) < 0;
      return { ...disk, tooFull };
    })
    .sort((a, b) => Number(b.tooFull) - Number(a.tooFull) || share(b) - share(a));
}

export function hostReports({ system }: Scan, hosts: readonly Host[]): HostReport[] {
  return hosts.map((host) => ({
    name: host.name,
    hostname: host.hostname,
    location: host.location,
    upgradeDomain: host.upgradeDomain,
    state: host.state,
    replicas: host.replicas,
    leaders: system.hasLeaders ? host.leaders : undefined,
    bytes: host.bytes,
    loss: host.asDomain.loss.total,
    ...spaceOf([host]),
    ...(disksOf(host)[0] && { fullestDisk: disksOf(host)[0] }),
  }));
}

/** Each domain before those in it, in the order of `hosts`. */
export function domainReports(
  { cluster, tallies, system }: Scan,
  hosts: readonly Host[],
): DomainReport[] {
  const { rackDepth } = cluster.outline;
  const byDomain = new Map<FailureDomain, Host[]>();
  const enter = (domain: FailureDomain | undefined, host: Host) => {
    if (!domain) return;
    enter(domain.parent, host);
    remembered(byDomain, domain, () => []).push(host);
  };
  for (const host of hosts) enter(host.asDomain.parent, host);
  const kindAt = (depth: number) => {
    if (depth === rackDepth) return "rack";
    return depth < rackDepth ? "data-centre" : "node-group";
  };
  return [...byDomain].map(([domain, hosts]) => ({
    path: domain.path,
    kind: kindAt(domain.depth),
    hosts: hosts.length,
    replicas: sum(hosts.map(({ replicas }) => replicas)),
    bytes: sum(hosts.map(({ bytes }) => bytes)),
    ...spaceOf(hosts),
    loss: domain.loss.total,
    mayAlsoLose: tallies.exposure.mayAlsoLose(domain),
    ...(system.words.quorum && {
      unwritable: tallies.unlessGuessed(domain.unwritable),
      readOnly: tallies.unlessGuessed(domain.readOnly),
    }),
  }));
}

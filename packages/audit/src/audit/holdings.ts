import type { Domain } from "@topo/core";
import type { Cluster } from "../cluster/cluster";
import type { Member } from "../cluster/member";
import type { DomainReport, HostReport } from "../report";

/** Orders `rack2` before `rack10`, and keeps each domain's hosts together. */
function sortKey({ location, name }: Member): string {
  const padded = (text: string) => text.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  const segments = [...location.split("/"), name];
  return segments.map((segment) => `${padded(segment)}\x01${segment}`).join("\0");
}

export function inTreeOrder(members: readonly Member[]): Member[] {
  return members
    .map((member) => ({ member, key: sortKey(member) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ member }) => member);
}

function spaceOf(members: readonly Member[]): { capacity?: number; used?: number } {
  const reported = members.filter(({ status, state }) => status?.capacity && state !== "dead");
  const sum = (field: "capacity" | "used") =>
    reported.reduce((bytes, { status }) => bytes + (status![field] ?? 0), 0);
  return reported.length > 0 ? { capacity: sum("capacity"), used: sum("used") } : {};
}

export function hostReport(member: Member): HostReport {
  const { name, hostname, location, state, replicas, bytes, place } = member;
  const loss = place.loss.total();
  return { name, hostname, location, state, replicas, bytes, ...spaceOf([member]), loss };
}

/** Each domain before those in it, in the order of `members`. */
export function domainReports(cluster: Cluster, members: readonly Member[]): DomainReport[] {
  const { topology } = cluster;
  const byDomain = new Map<Domain, Member[]>();
  const enter = (domain: Domain, member: Member) => {
    if (!domain.parent) return;
    enter(domain.parent, member);
    if (!byDomain.get(domain)?.push(member)) byDomain.set(domain, [member]);
  };
  for (const member of members) enter(topology.require(member.name).parent, member);
  const kindAt = (depth: number) => {
    if (depth === topology.rackDepth) return "rack";
    return depth < topology.rackDepth ? "data-centre" : "node-group";
  };
  return [...byDomain].map(([domain, hosts]) => ({
    path: domain.path,
    kind: kindAt(domain.depth),
    hosts: hosts.length,
    replicas: hosts.reduce((sum, { replicas }) => sum + replicas, 0),
    bytes: hosts.reduce((sum, { bytes }) => sum + bytes, 0),
    ...spaceOf(hosts),
    loss: cluster.placeOf(domain).loss.total(),
  }));
}

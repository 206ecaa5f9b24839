import { remembered, sum } from "topo-internal";
import type { Member, Place } from "../cluster/member";
import type { DomainReport, HostReport } from "../report";
import type { Survey } from "./survey";

function hasSpace({ status, state }: Member): boolean {
  return Boolean(status?.capacity) && state !== "dead";
}

function spaceOf(members: readonly Member[]): { capacity?: number; used?: number } {
  const reported = members.filter(hasSpace);
  const total = (field: "capacity" | "used") =>
    sum(reported.map(({ status }) => status![field] ?? 0));
  return reported.length > 0 ? { capacity: total("capacity"), used: total("used") } : {};
}

export function hostReports({ system }: Survey, members: readonly Member[]): HostReport[] {
  return members.map((member) => {
    const { name, hostname, location, state, upgradeDomain, replicas, bytes, place } = member;
    const leaders = system.hasLeaders ? member.leaders : undefined;
    const loss = place.loss.total();
    const report = {
      name,
      hostname,
      location,
      upgradeDomain,
      state,
      replicas,
      leaders,
      bytes,
      loss,
    };
    return hasSpace(member) ? { ...report, ...spaceOf([member]) } : report;
  });
}

/** Each domain before those in it, in the order of `members`. */
export function domainReports(
  { fleet, tallies }: Survey,
  members: readonly Member[],
): DomainReport[] {
  const { rackDepth } = fleet.outline;
  const byDomain = new Map<Place, Member[]>();
  const enter = (domain: Place | undefined, member: Member) => {
    if (!domain) return;
    enter(domain.parent, member);
    remembered(byDomain, domain, () => []).push(member);
  };
  for (const member of members) enter(member.place.parent, member);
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
    loss: domain.loss.total(),
    mayAlsoLose: tallies.exposure.mayAlsoLose(domain),
  }));
}

import type { Problem } from "@topo/audit";
import { groupBy, someOf } from "topo-internal";
import type { NameNodeView } from "../hdfs/index";
import type { Goal, Host } from "./goal";
import { problem } from "./problems";

export type Answer = Extract<NameNodeView, { error?: undefined }>;
type DataNode = Answer["dataNodes"][number];

/** What one NameNode says of one host of the plan. */
export interface Standing {
  readonly host: Host;
  readonly nameNode: Answer;
  readonly node: DataNode;
  /** The NameNode has read the change from its hosts file. */
  readonly isTaken: boolean;
  readonly isDone: boolean;
  /** It sends heartbeats. The NameNode calls a stopped host live for ten more minutes. */
  readonly isUp: boolean;
}

/** The state in the hosts file that leads to each state in JMX. */
export const FILE_STATES: Readonly<Record<string, Goal["state"]>> = {
  "In Service": "NORMAL",
  "Decommission In Progress": "DECOMMISSIONED",
  Decommissioned: "DECOMMISSIONED",
  "Entering Maintenance": "IN_MAINTENANCE",
  "In Maintenance": "IN_MAINTENANCE",
};

export const isLeaving = ({ adminState }: DataNode) =>
  adminState === "Decommission In Progress" || adminState === "Entering Maintenance";

const STALE_SECONDS = 30;
const SECONDS: Readonly<Record<string, number>> = { ms: 0.001, m: 60, h: 3600, d: 86_400 };

/** A NameNode's setting that is a count, or a time in seconds, which may have a unit. */
export function numberIn(nameNode: Answer, key: string, fallback: number): number {
  const [, count, unit = ""] = /^(\d+)\s*([a-z]*)$/i.exec(nameNode.setting(key) ?? "") ?? [];
  return count === undefined ? fallback : Number(count) * (SECONDS[unit.toLowerCase()] ?? 1);
}

export const answersOf = (nameNodes: readonly NameNodeView[]) =>
  nameNodes.filter((one): one is Answer => one.error === undefined);

/** The addresses of the DataNodes that the active NameNodes have in service, and count on. */
export const servingIn = (answers: readonly Answer[]) =>
  new Set(
    answers
      .flatMap(({ state, dataNodes }) => (state === "active" ? dataNodes : []))
      .filter(
        ({ adminState, isLive, lastContact }) =>
          adminState === "In Service" && isLive && lastContact <= STALE_SECONDS,
      )
      .map(({ address }) => address),
  );

export const hostsOf = (standings: readonly Standing[]) =>
  someOf([...new Set(standings.map(({ host }) => host.label))]);

export const nameNodesOf = (standings: readonly Standing[]) => [
  ...new Set(standings.map(({ nameNode }) => nameNode)),
];

export function standingsOf({ state, stages }: Goal, answers: readonly Answer[]): Standing[] {
  const hosts = new Map(stages.flat().map((host) => [host.address, host]));
  return answers.flatMap((nameNode) => {
    const silence = 3 * numberIn(nameNode, "dfs.heartbeat.interval", 3);
    return nameNode.dataNodes
      .filter(({ address }) => hosts.has(address))
      .map((node) => {
        const isUp = node.isLive && node.lastContact <= silence;
        const isTaken = FILE_STATES[node.adminState] === state;
        const isDone = isTaken && (state === "NORMAL" ? isUp : !isLeaving(node));
        return { host: hosts.get(node.address)!, nameNode, node, isTaken, isDone, isUp };
      });
  });
}

export function silentNameNodes(nameNodes: readonly NameNodeView[]): Problem[] {
  const causes = nameNodes.flatMap(({ error }) => error ?? []);
  const message = `Every NameNode must take the change, or a failover would undo it, but one does not answer. ${causes.join(" ")}`;
  return causes.length > 0 ? [problem("silent-name-node", message)] : [];
}

/** What keeps a name service from copying blocks, or from knowing where they are. */
export function unreadyNameNodes(answers: readonly Answer[]): Problem[] {
  return answers.flatMap(({ name, service, isInSafeMode }) => {
    if (isInSafeMode)
      return problem("safe-mode", `${name} is in safe mode. Wait until it has left safe mode.`);
    if (answers.some((other) => other.service === service && other.state === "active")) return [];
    return problem("no-active", `No NameNode of ${service} is active, so no block is copied.`);
  });
}

/**
 * A host that a NameNode should list and does not. One that has restarted forgets the dead, and a
 * DataNode need not serve every name service, so only a partner's live host counts.
 */
export function unregistered(
  hosts: readonly Host[],
  answers: readonly Answer[],
  standings: readonly Standing[],
): Problem[] {
  const byHost = groupBy(standings, ({ host }) => host);
  return hosts.flatMap((host) => {
    const own = byHost.get(host) ?? [];
    const shouldList = ({ service }: Answer) =>
      own.length === 0 || own.some((one) => one.nameNode.service === service && one.node.isLive);
    const lacking = answers.find((one) => shouldList(one) && !nameNodesOf(own).includes(one));
    const message = `${lacking?.name} does not list ${host.label}. Start that DataNode, and see that this NameNode's dfs.hosts names it.`;
    return lacking ? problem("not-registered", message) : [];
  });
}

/** Somebody else's change, which this run would overwrite. Maintenance may end in a decommission. */
export function otherChanges({ change, state }: Goal, standings: readonly Standing[]): Problem[] {
  if (state === "DECOMMISSIONED") return [];
  const [other, words] =
    change === "maintenance"
      ? ["DECOMMISSIONED", "A decommission"]
      : ["IN_MAINTENANCE", "Maintenance"];
  const taken = standings.filter(({ node }) => FILE_STATES[node.adminState] === other);
  const message = `${words}, which is not this plan's doing, has taken ${hostsOf(taken)} out of service. Roll that back first, or make a new plan.`;
  return taken.length > 0 ? [problem("other-change", message)] : [];
}

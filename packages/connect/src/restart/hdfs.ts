import { planRestart, type Quorum } from "@topo/audit";
import { hostKey } from "@topo/inventory";
import { splitPort } from "topo-internal";
import type { HdfsCluster, HdfsState, NameNode, Span } from "../hdfs/index";
import type { Pulse, Restartable, ServerPulse } from "./cluster";

/** A JournalNode or a NameNode. */
interface Member {
  readonly label: string;
  readonly hosts: readonly string[];
  readonly isDown: boolean;
  /** When it last kept pace. */
  readonly sign: Span | undefined;
}

function serversOf({ nameNodes, status }: HdfsState): Map<string, ServerPulse> {
  const contacts = nameNodes.map((one) => [one.namespace, one.contacts()] as const);
  const signs = (address: string, event: "heard" | "reported") =>
    Object.fromEntries(
      contacts.flatMap(([namespace, all]) =>
        all.has(address) ? [[namespace, all.get(address)![event]]] : [],
      ),
    );
  return new Map(
    status.map(({ address, state }) => {
      const isUp = state !== "dead" && state !== "stale" && state !== "maintenance";
      return [
        address,
        { isUp, heard: signs(address, "heard"), reported: signs(address, "reported") },
      ];
    }),
  );
}

/** A name service needs a majority of its JournalNodes and, if it has several NameNodes, one. */
async function quorumsOf(nameNode: NameNode) {
  const { name, namespace, host } = nameNode;
  const askedAt = performance.now();
  const peers = (await nameNode.peers?.()) ?? [];
  const journalNodes = nameNode.journalNodes.map(
    ({ name, alias = name, isBehind = false, written }): Member => ({
      label: `JournalNode ${name} of ${namespace}`,
      hosts: [alias, name].map((text) => splitPort(text).host),
      isDown: isBehind,
      sign: written ? [written, written] : undefined,
    }),
  );
  const nameNodes = peers.map(
    ({ name, hosts, state }): Member => ({
      label: `NameNode ${name}`,
      hosts,
      isDown: state === "unready",
      sign: state && [askedAt, performance.now()],
    }),
  );
  return {
    active: peers.find(({ state }) => state === "active")?.hosts ?? (host ? [host] : []),
    groups: [
      { name: `the JournalNodes of ${name}`, members: journalNodes },
      { name: `the NameNodes of ${name}`, members: peers.length > 1 ? nameNodes : [], needs: 1 },
    ].filter(({ members }) => members.length > 0),
  };
}

/** With `machines` false, stopping a DataNode stops nothing else on its machine. */
export async function hdfsPulse(
  state: HdfsState,
  machines = true,
  watched: readonly string[] = [],
): Promise<Pulse> {
  const { nameNodes, status } = state;
  const servers = serversOf(state);
  const watch = async (address: string) => {
    const server = servers.get(address);
    if (server)
      servers.set(address, { ...server, started: await nameNodes[0]?.startOf?.(address) });
  };
  const [services] = await Promise.all([
    Promise.all(machines ? nameNodes.map(quorumsOf) : []),
    Promise.all(watched.map(watch)),
  ]);
  // A machine may have several names and addresses, and its DataNode go by only one of them.
  const known = new Set(
    status.flatMap(({ address, hostname = address }) => [address, hostname].map(hostKey)),
  );
  const hostOf = ({ hosts }: Member) => hosts.find((host) => known.has(hostKey(host))) ?? hosts[0]!;
  const groups = services.flatMap(({ groups }) => groups);
  const voters = groups.flatMap(({ members }) => members.filter(({ isDown }) => !isDown));
  return {
    servers,
    quorums: groups.map(
      ({ members, ...rule }): Quorum => ({
        ...rule,
        hosts: members.map(hostOf),
        down: members.filter(({ isDown }) => isDown).map(hostOf),
      }),
    ),
    voters: Object.fromEntries(voters.map(({ label, sign }) => [label, sign])),
    last: services.flatMap(({ active }) => active),
  };
}

export function restartableHdfs(cluster: HdfsCluster, machines = true): Restartable {
  return {
    pulse: async (watched) => hdfsPulse(await cluster.read(), machines, watched),
    async plan(options) {
      const state = await cluster.read();
      const plan = await planRestart(state.listings, { ...options, status: state.status });
      return { ...plan, servers: serversOf(state) };
    },
  };
}

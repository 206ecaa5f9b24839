import { planRestart } from "@topo/audit";
import type { HdfsCluster, HdfsState, NameNode, Span } from "../hdfs/index";
import { laggardsIn, type Pulse, type Restartable, type ServerPulse } from "./cluster";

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

/** When each JournalNode and NameNode that is up last kept pace. */
async function votersOf({ namespace, journalNodes, peers }: NameNode) {
  const askedAt = performance.now();
  const nameNodes = (await peers?.()) ?? [];
  const answered: Span = [askedAt, performance.now()];
  const voters: [string, Span | undefined][] = [];
  for (const { name, isBehind, written } of journalNodes) {
    const sign = written ? ([written, written] as const) : undefined;
    if (!isBehind) voters.push([`JournalNode ${name} of ${namespace}`, sign]);
  }
  for (const { name, state } of nameNodes.length > 1 ? nameNodes : [])
    if (state !== "unready") voters.push([`NameNode ${name}`, state && answered]);
  return voters;
}

/** With `machines` false, stopping a DataNode stops nothing else on its machine. */
export async function hdfsPulse(
  state: HdfsState,
  machines = true,
  watched: readonly string[] = [],
): Promise<Pulse> {
  const { nameNodes } = state;
  const servers = serversOf(state);
  const watch = async (address: string) => {
    const server = servers.get(address);
    if (server)
      servers.set(address, { ...server, started: await nameNodes[0]?.startOf?.(address) });
  };
  const [voters] = await Promise.all([
    Promise.all(machines ? nameNodes.map(votersOf) : []),
    Promise.all(watched.map(watch)),
  ]);
  const laggards = machines ? laggardsIn(state.quorums) : 0;
  return { servers, voters: Object.fromEntries(voters.flat()), laggards, quorums: [], last: [] };
}

export function restartableHdfs(cluster: HdfsCluster, machines = true): Restartable {
  return {
    pulse: async (watched) => hdfsPulse(await cluster.read(), machines, watched),
    async plan(batching) {
      const state = await cluster.read();
      const options = { machines, eachServer: !machines, ...batching, status: state.status };
      const plan = await planRestart(state.listings, options);
      return { ...plan, servers: serversOf(state), laggards: laggardsIn(state.quorums) };
    },
  };
}

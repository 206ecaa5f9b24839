import type { Quorum } from "@topo/audit";
import { splitPort } from "topo-internal";
import type { ActiveNameNode } from "./active";
import { authorityOf } from "./services";

const THROUGH_TOOLS = "Only the NameNodes' web ports tell, so let topo reach them.";

interface Server {
  /** The names and addresses of its machine. */
  readonly hosts: readonly string[];
  /** Undefined where the route cannot tell. */
  readonly isUp: boolean | undefined;
}

const hostOf = (address: string) => splitPort(address).host;
const namesOf = (servers: readonly Server[]) => servers.map(({ hosts }) => hosts[0]!);

function quorumOf(name: string, servers: readonly Server[]): Quorum {
  return {
    name,
    hosts: namesOf(servers),
    down: namesOf(servers.filter(({ isUp }) => isUp === false)),
    aliases: Object.fromEntries(servers.map(({ hosts: [host, ...others] }) => [host, others])),
    ...(servers.some(({ isUp }) => isUp === undefined) && { unsure: THROUGH_TOOLS, lasting: true }),
  };
}

function journalQuorum({ name: of, host, journalNodes, service }: ActiveNameNode): Quorum[] {
  const name = `the JournalNodes of ${of}`;
  if (!host && !service.journalNodes) {
    const unread = `Give \`conf\` a configuration that has dfs.namenode.shared.edits.dir, or let topo reach the NameNodes' web ports.`;
    return [{ name, hosts: [], unread, lasting: true }];
  }
  const servers = journalNodes.map(({ name, alias = name, isBehind }) => ({
    hosts: [alias, name].map(hostOf),
    isUp: isBehind === undefined ? undefined : !isBehind,
  }));
  return servers.length > 0 ? [quorumOf(name, servers)] : [];
}

/** A name service needs a majority of its JournalNodes, and one NameNode that can serve. */
export async function quorumsOf(nameNode: ActiveNameNode): Promise<Quorum[]> {
  const { name, host, service, addresses } = nameNode;
  const peers = await nameNode.peers();
  const configured = service.members.flatMap(({ origin, rpc }) => [
    rpc ?? [],
    new URL(origin).host,
  ]);
  const own = [host ?? [], ...configured, authorityOf(name)!].flat().map(hostOf);
  const all = peers.length > 0 ? peers : [{ hosts: [...own, ...addresses], state: "active" }];
  const servers = all.map(({ hosts, state }) => ({
    hosts,
    isUp: state === undefined ? undefined : state !== "unready",
  }));
  const active = all.filter(({ state }) => state === "active").map(({ hosts }) => hosts[0]!);
  const nameNodes = { ...quorumOf(`the NameNodes of ${name}`, servers), needs: 1, active };
  return [...journalQuorum(nameNode), nameNodes];
}

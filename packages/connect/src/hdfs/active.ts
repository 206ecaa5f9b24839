import { isTopoError, TopoError } from "@topo/core";
import { splitPort } from "topo-internal";
import * as v from "valibot";
import { NoEntry } from "./login";
import type { Access, NameNode, Peer } from "./name-node";
import { brief, readBean, readStatus } from "./pages";
import type { Member, NameService } from "./services";
import { nameNodeByTools } from "./tools";
import { firstActive, nameNodeOnWeb } from "./web";

const STATE = v.object({ FSState: v.string() });

/** A NameNode often goes by an alias, which the DataNode on its machine does not. */
const addressOf = (origin: string, { addresses }: Access) => [addresses.get(origin) ?? []].flat();

/** With `isSure` false, topo has another route, so a web port that is closed says nothing. */
async function peerAt({ origin, rpc }: Member, access: Access, isSure: boolean): Promise<Peer> {
  const hosts = [new URL(origin).host, ...(rpc ? [rpc] : [])].map((one) => splitPort(one).host);
  try {
    const { State, HostAndPort: name } = await readStatus(origin, brief(access));
    const peer = { name, hosts: [splitPort(name).host, ...hosts, ...addressOf(origin, access)] };
    if (State === "active") return { ...peer, state: "active" };
    const { FSState } = await readBean(origin, "FSNamesystemState", STATE, brief(access));
    return {
      ...peer,
      state: State === "standby" && FSState === "Operational" ? "ready" : "unready",
    };
  } catch (error) {
    if (!isTopoError(error)) throw error;
    const isDown = isSure && !(error instanceof NoEntry);
    return { name: origin, hosts, state: isDown ? "unready" : undefined };
  }
}

/** If `hdfs` fails too, the web port's cause comes first: it is the plainer one. */
async function byTools(fileSystem: string, service: NameService, access: Access, detour?: string) {
  try {
    return { ...(await nameNodeByTools(fileSystem, access, service.journalNodes)), detour };
  } catch (error) {
    if (!detour || !isTopoError(error)) throw error;
    throw new TopoError("cannot-read", `${detour} The other route failed too. ${error.message}`);
  }
}

async function byEitherRoute(service: NameService, access: Access, tools: boolean) {
  const { name, members, fileSystem, isSecured } = service;
  const mayDetour = fileSystem && (tools || isSecured || members.length === 0);
  const origins = members.map(({ origin }) => origin);
  const active = await firstActive(origins, mayDetour ? brief(access) : access).catch(
    ({ errors }: AggregateError) => errors as Error[],
  );
  if (Array.isArray(active)) {
    const causes = active.map(({ message }) => message).join(" ");
    const shut = active.find((error) => error instanceof NoEntry);
    if (fileSystem && (mayDetour || shut))
      return byTools(fileSystem, service, access, tools ? undefined : (shut?.message ?? causes));
    if (shut || active.length === 1) throw shut ?? active[0];
    throw new TopoError("cannot-read", `No NameNode of ${name} is active. ${causes}`);
  }
  const web = await nameNodeOnWeb(active, access);
  if (!tools && !web.detour) return web;
  const at = fileSystem ?? `hdfs://${active.HostAndPort}`;
  const { route, report, isInSafeMode, contacts, fsck } = await byTools(
    at,
    service,
    access,
    web.detour,
  );
  return { ...web, route, report, isInSafeMode, contacts, fsck };
}

/** With what only the configuration knows: its peers, and the JournalNodes' names. */
export interface ActiveNameNode extends NameNode {
  readonly service: NameService;
  /** The IP addresses at which the name service's web ports have answered. */
  readonly addresses: readonly string[];
  peers(): Promise<Peer[]>;
}

export async function activeOf(
  service: NameService,
  access: Access,
  tools: boolean,
): Promise<ActiveNameNode> {
  const active = await byEitherRoute(service, access, tools);
  const { members, journalNodes = [] } = service;
  // The NameNode lists them in the configuration's order, unless a name stands for several.
  const aliases = journalNodes.length === active.journalNodes.length ? journalNodes : [];
  return {
    ...active,
    service,
    addresses: members.flatMap(({ origin }) => addressOf(origin, access)),
    journalNodes: active.journalNodes.map((one, at) => ({ ...one, alias: aliases[at] })),
    async peers() {
      const asked = members.length > 1 ? members : [];
      const isSure = active.host !== undefined;
      const peers = await Promise.all(asked.map((member) => peerAt(member, access, isSure)));
      return [...new Map(peers.map((peer) => [peer.name, peer])).values()];
    },
  };
}

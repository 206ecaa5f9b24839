import { isTopoError } from "@topo/core";
import { splitPort } from "topo-internal";
import { LoginNeeded, readJson, streamPage, unreadable, type WebAccess } from "./http";
import type { JournalNode, NameNode, Peer, Span } from "./name-node";
import { nameNodeByTools } from "./tools";

/**
 * All that fsck is ever sent besides a path and a user. The same page moves, deletes and
 * replicates files if told to. A release passes over the parameters that it does not know.
 */
const FSCK_PARAMETERS = {
  files: "1",
  blocks: "1",
  racks: "1",
  openforwrite: "1",
  replicadetails: "1",
  maintenance: "1",
};

/** For a server that is asked every second, and whose machine may be down. */
const brief = (access: WebAccess): WebAccess => ({
  ...access,
  signal: undefined,
  timeout: Math.min(access.timeout, 5000),
});

interface LiveNode {
  /** Its host name and port. */
  readonly name: string;
  readonly xferaddr: string;
  readonly lastContact: number;
  readonly lastBlockReport?: number;
  readonly infoAddr?: string;
  readonly infoSecureAddr?: string;
}

async function readBean(origin: string, name: string, access: WebAccess) {
  const page = await readJson(
    origin,
    "jmx",
    { qry: `Hadoop:service=NameNode,name=${name}` },
    access,
  );
  if (page.beans?.[0]) return page.beans[0];
  throw unreadable(origin, "This is not a NameNode, or it is still starting. Check the address.");
}

/** `QJM to [192.0.2.1:8485, …]` names them, and `192.0.2.1:8485 (Written txid 7 …` tells how each is. */
function journalNodesOf(status = "[]"): JournalNode[] {
  const journals: { manager: string; stream: string }[] = JSON.parse(status);
  return journals.flatMap(({ manager, stream }) =>
    (/^QJM to \[(.*)\]/.exec(manager)?.[1]?.split(", ") ?? []).map((name) => {
      const own = stream.split(/, |\n/).find((part) => part.startsWith(`${name} (`)) ?? "";
      const written = /Written txid (\d+)/.exec(own)?.[1];
      const isBehind = written === undefined || /re-sync|never written/.test(own);
      return { name, isBehind, written: Number(written ?? 0) };
    }),
  );
}

/** With `isSure` false, topo has another route, so a web port that is closed says nothing. */
export async function peerAt(origin: string, access: WebAccess, isSure: boolean): Promise<Peer> {
  const { host } = splitPort(new URL(origin).host);
  try {
    const { State, HostAndPort } = await readBean(origin, "NameNodeStatus", brief(access));
    const { FSState } = await readBean(origin, "FSNamesystemState", brief(access));
    const standby = State === "standby" && FSState === "Operational" ? "ready" : "unready";
    const hosts = [splitPort(`${HostAndPort}`).host, host];
    return { name: `${HostAndPort}`, hosts, state: State === "active" ? "active" : standby };
  } catch (error) {
    if (!isTopoError(error)) throw error;
    const isDown = isSure && !(error instanceof LoginNeeded);
    return { name: origin, hosts: [host], state: isDown ? "unready" : undefined };
  }
}

async function startOfDataNode({ name, infoAddr, infoSecureAddr }: LiveNode, access: WebAccess) {
  // A port that is not in use is given as 0.
  const urls = [`http://${infoAddr}`, `https://${infoSecureAddr}`];
  const origin = URL.parse(urls.find((url) => /:[1-9]\d*$/.test(url)) ?? "")?.origin;
  if (!origin) return undefined;
  async function beans(query: Record<string, string>): Promise<Record<string, unknown>[]> {
    const page = await readJson(origin!, "jmx", query, brief(access)).catch(() => ({}));
    return Array.isArray(page.beans) ? page.beans : [];
  }
  // DataNodes that share a Java process each show the beans of all.
  const all = await beans({ qry: "Hadoop:service=DataNode,name=DataNodeInfo*" });
  const [own, other] = all.filter((bean) => bean?.DatanodeHostname === splitPort(name).host);
  if (!own || other) return undefined;
  // Releases up to 3.3.1 tell only when Java started.
  const get = "java.lang:type=Runtime::StartTime";
  return Number(own.DNStartedTimeInMillis ?? (await beans({ get }))[0]?.StartTime) || undefined;
}

/** It throws unless the NameNode is active: a standby's view is stale. */
export async function nameNodeOnWeb(
  origin: string,
  access: WebAccess,
  wantsTools: boolean,
): Promise<NameNode> {
  const { State, HostAndPort, SecurityEnabled } = await readBean(origin, "NameNodeStatus", access);
  if (State !== "active")
    throw unreadable(origin, `Its state is ${State}. Give the active NameNode.`);
  const askedAt = performance.now();
  const info = await readBean(origin, "NameNodeInfo", access);
  const answeredAt = performance.now();
  // The page gives ages, rounded down.
  const ago = (count: number | undefined, unit: number): Span | undefined =>
    count === undefined ? undefined : [askedAt - (count + 1) * unit, answeredAt - count * unit];
  let live: Map<string, LiveNode> | undefined;
  function liveNodes() {
    live ??= new Map(
      Object.entries<LiveNode>(JSON.parse(info.LiveNodes)).map(([name, one]) => [
        one.xferaddr,
        { ...one, name },
      ]),
    );
    return live;
  }
  const identity = {
    name: origin,
    namespace: info.BlockPoolId,
    host: splitPort(`${HostAndPort}`).host,
    journalNodes: journalNodesOf(info.NameJournalStatus),
    async startOf(address: string) {
      const node = liveNodes().get(address);
      return node && startOfDataNode(node, access);
    },
  };
  if (wantsTools || SecurityEnabled) {
    return { ...(await nameNodeByTools(`hdfs://${HostAndPort}`, access)), ...identity };
  }
  return {
    ...identity,
    route: "web",
    report: JSON.stringify(info),
    isInSafeMode: info.Safemode !== "",
    contacts: () =>
      new Map(
        [...liveNodes()].map(([address, { lastContact, lastBlockReport }]) => [
          address,
          { heard: ago(lastContact, 1000), reported: ago(lastBlockReport, 60_000) },
        ]),
      ),
    fsck(path) {
      const parameters = { ugi: access.user, path, ...FSCK_PARAMETERS };
      return streamPage(origin, "fsck", parameters, { ...access, signal: undefined });
    },
  };
}

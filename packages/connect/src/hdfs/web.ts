import { text } from "node:stream/consumers";
import { isTopoError, TopoError } from "@topo/core";
import { splitPort, withPort } from "topo-internal";
import * as v from "valibot";
import { factsAt } from "./facts";
import { streamPage, unreadable, type WebAccess } from "./http";
import { journalNodesOf } from "./journals";
import type { Access, NameNode, Span } from "./name-node";
import { brief, checked, jsonText, readBean, readBeans, readStatus } from "./pages";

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

const INFO = v.looseObject({ BlockPoolId: v.string(), Safemode: v.string() });
const LIVE_NODE = v.object({
  xferaddr: v.string(),
  lastContact: v.number(),
  lastBlockReport: v.optional(v.number()),
  infoAddr: v.optional(v.string()),
  infoSecureAddr: v.optional(v.string()),
});
const LIVE_NODES = v.object({ LiveNodes: jsonText(v.record(v.string(), LIVE_NODE)) });
const SNAPSHOTS = v.object({
  SnapshottableDirectories: v.array(v.object({ path: v.string(), snapshotNumber: v.number() })),
});
const FEDERATION = v.object({
  Namenodes: jsonText(v.record(v.string(), v.object({ nameserviceId: v.string() }))),
});

/** `name` is its host name and port. */
type LiveNode = v.InferOutput<typeof LIVE_NODE> & { readonly name: string };

/** A Router poses as an active NameNode, but has no blocks of its own. */
export class RouterFound extends TopoError {
  readonly nameServices: readonly string[];

  constructor(origin: string, nameServices: readonly string[]) {
    const message = `This is a Router. Give \`namenode\` the name services behind it, or their NameNodes: ${nameServices.join(", ") || "it knows of none"}.`;
    super("cannot-read", message, { file: origin });
    this.nameServices = nameServices;
  }
}

async function routerAt(origin: string, access: WebAccess): Promise<RouterFound> {
  const qry = "Hadoop:service=Router,name=FederationState";
  const [bean] = await readBeans(origin, { qry }, access);
  const { Namenodes } = checked(FEDERATION, bean, origin, "NameJournalStatus");
  const ids = Object.values(Namenodes).map(({ nameserviceId }) => nameserviceId);
  return new RouterFound(origin, [...new Set(ids)]);
}

async function startOfDataNode({ name, infoAddr, infoSecureAddr }: LiveNode, access: Access) {
  const { host } = splitPort(name);
  // Its certificate and its Kerberos principal have its name, not its address.
  const secure = withPort(host, splitPort(`${infoSecureAddr}`).port);
  // A port that is not in use is given as 0.
  const urls = [`http://${infoAddr}`, `https://${secure}`];
  const origin = URL.parse(urls.find((url) => /:[1-9]\d*$/.test(url)) ?? "")?.origin;
  if (!origin) return undefined;
  const beans = (query: Record<string, string>) =>
    readBeans(origin, query, brief(access)).catch(() => []);
  // DataNodes that share a Java process each show the beans of all.
  const all = await beans({ qry: "Hadoop:service=DataNode,name=DataNodeInfo*" });
  const [own, other] = all.filter((bean) => bean.DatanodeHostname === host);
  if (!own || other) return undefined;
  // Releases up to 3.3.1 tell only when Java started.
  const get = "java.lang:type=Runtime::StartTime";
  return Number(own.DNStartedTimeInMillis ?? (await beans({ get }))[0]?.StartTime) || undefined;
}

/** Many sites leave /jmx open and guard /fsck alone, so its login is tried ahead of need. */
function refusalOfFsck(origin: string, access: Access): Promise<string | undefined> {
  return text(streamPage({ origin, page: "fsck", method: "OPTIONS" }, access)).then(
    () => undefined,
    (error) => (isTopoError(error) ? error.message : Promise.reject(error)),
  );
}

/** The first of `origins` that is active: a standby's view is stale. It throws an `AggregateError`. */
export async function firstActive(origins: readonly string[], access: Access) {
  const asking = new AbortController();
  async function ifActive(origin: string) {
    const status = await readStatus(origin, { ...access, signal: asking.signal });
    if (status.State === "active") return { origin, ...status };
    throw unreadable(origin, `Its state is ${status.State}. Give the active NameNode.`);
  }
  return Promise.any(origins.map(ifActive)).finally(() => asking.abort());
}

/** With a `detour`, its fsck will not let topo in. */
export async function nameNodeOnWeb(
  { origin, HostAndPort, SecurityEnabled }: Awaited<ReturnType<typeof firstActive>>,
  access: Access,
): Promise<NameNode> {
  const askedAt = performance.now();
  const info = await readBean(origin, "NameNodeInfo", INFO, access);
  const answeredAt = performance.now();
  if (info.NameJournalStatus === "N/A") throw await routerAt(origin, access);
  const [journalNodes, snapshots, detour] = await Promise.all([
    journalNodesOf(origin, info, access),
    readBean(origin, "SnapshotInfo", SNAPSHOTS, access),
    SecurityEnabled ? refusalOfFsck(origin, access) : undefined,
  ]);
  // The page gives ages, rounded down.
  const ago = (count: number | undefined, unit: number): Span | undefined =>
    count === undefined ? undefined : [askedAt - (count + 1) * unit, answeredAt - count * unit];
  let live: Map<string, LiveNode> | undefined;
  function liveNodes() {
    live ??= new Map(
      Object.entries(checked(LIVE_NODES, info, origin, "NameNodeInfo").LiveNodes).map(
        ([name, one]) => [one.xferaddr, { ...one, name }],
      ),
    );
    return live;
  }
  return {
    name: origin,
    route: "web",
    detour,
    namespace: info.BlockPoolId,
    host: splitPort(HostAndPort).host,
    report: JSON.stringify(info),
    isInSafeMode: info.Safemode !== "",
    journalNodes,
    snapshotRoots: snapshots.SnapshottableDirectories.filter(
      ({ snapshotNumber }) => snapshotNumber > 0,
    ).map(({ path }) => path),
    contacts: () =>
      new Map(
        [...liveNodes()].map(([address, { lastContact, lastBlockReport }]) => [
          address,
          { heard: ago(lastContact, 1000), reported: ago(lastBlockReport, 60_000) },
        ]),
      ),
    fsck: (path) =>
      streamPage({ origin, page: "fsck", parameters: { path, ...FSCK_PARAMETERS } }, access),
    facts: () => factsAt(origin, access),
    async startOf(address) {
      const node = liveNodes().get(address);
      return node && startOfDataNode(node, access);
    },
  };
}

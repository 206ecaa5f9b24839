import { userInfo } from "node:os";
import type { Listing, Problem } from "@topo/audit";
import { isTopoError, TopoError } from "@topo/core";
import { type DataNodeStatus, readDataNodes, withoutNameServices } from "@topo/inventory";
import { BOUND, FLAG, NAMES, OBJECT, optionFault, TEXT } from "topo-internal";
import { LoginNeeded } from "./http";
import type { Access, NameNode } from "./name-node";
import { findService, type NameService } from "./services";
import { nameNodeByTools } from "./tools";
import { nameNodeOnWeb, peerAt } from "./web";

export interface HdfsOptions extends Partial<Omit<Access, "user">> {
  /** Hadoop's configuration folder, which defines name services. Default `HADOOP_CONF_DIR`. */
  readonly conf?: string;
  /** The directories to list. Default `/`, in every name service of a federation. */
  readonly paths?: readonly string[];
  /** Read through `hdfs` on the PATH, even where the web port would do. */
  readonly tools?: boolean;
}

/** A cluster at one moment. */
export interface HdfsState {
  readonly nameNodes: readonly NameNode[];
  /** For an audit's `status`. */
  readonly status: readonly DataNodeStatus[];
  /** Safe mode, and name services that did not answer. The listings carry them too. */
  readonly doubts: readonly Problem[];
  /** Each call runs fsck anew. */
  listings(): (Listing & { readonly chunks: AsyncIterable<Uint8Array> })[];
}

export interface HdfsCluster {
  /** Finds the active NameNodes anew, so it follows a failover. */
  read(): Promise<HdfsState>;
}

const OPTIONS = { conf: TEXT, paths: NAMES, tools: FLAG, timeout: BOUND, cwd: TEXT, env: OBJECT };
const TAIL_BYTES = 2048;

async function activeOf(service: NameService, access: Access, tools: boolean): Promise<NameNode> {
  const { name, origins, fileSystem, journalNodes, needsLogin } = service;
  const byTools = fileSystem && (() => nameNodeByTools(fileSystem, access, journalNodes));
  if (byTools && (tools || needsLogin || origins.length === 0)) return byTools();
  const asking = new AbortController();
  const web = { ...access, signal: asking.signal };
  try {
    return await Promise.any(origins.map((origin) => nameNodeOnWeb(origin, web, tools)));
  } catch (failure) {
    const { errors } = failure as AggregateError;
    if (byTools && errors.some((error) => error instanceof LoginNeeded)) return byTools();
    if (errors.length === 1) throw errors[0];
    const causes = errors.map(({ message }) => message).join(" ");
    throw new TopoError("cannot-read", `No NameNode of ${name} is active. ${causes}`);
  } finally {
    asking.abort();
  }
}

/** Adds what only the configuration knows: the other NameNodes, and the JournalNodes' names. */
function inService(
  active: NameNode,
  { origins, journalNodes }: NameService,
  access: Access,
): NameNode {
  // The NameNode lists them in the configuration's order, unless a name stands for several.
  const aliases = journalNodes.length === active.journalNodes.length ? journalNodes : [];
  return {
    ...active,
    journalNodes: active.journalNodes.map((one, at) => ({ ...one, alias: aliases[at] })),
    async peers() {
      const asked = origins.length > 1 ? origins : [];
      const isSure = active.host !== undefined;
      const peers = await Promise.all(asked.map((origin) => peerAt(origin, access, isSure)));
      return [...new Map(peers.map((peer) => [peer.name, peer])).values()];
    },
  };
}

/** fsck gives the cause of a failure on a line of its own, just before its last. */
async function* explained(chunks: AsyncIterable<Uint8Array>, file: string) {
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    tail = Buffer.concat([tail.subarray(-TAIL_BYTES), chunk.subarray(-TAIL_BYTES)]);
    const cause = /FSCK ended at .*\n(.*)\n+Fsck on path '.*' FAILED\n?$/.exec(`${tail}`)?.[1];
    if (cause !== undefined) {
      const next = cause.startsWith("Permission denied")
        ? "Run topo as HDFS's superuser; without Kerberos, HADOOP_USER_NAME sets the user."
        : "Try again when the NameNode is well.";
      throw new TopoError("failed-listing", `fsck failed: ${cause}. ${next}`, { file });
    }
    yield chunk;
  }
}

function stateOf(nameNodes: NameNode[], silent: Problem[], paths: readonly string[]): HdfsState {
  const inSafeMode = nameNodes.filter(({ isInSafeMode }) => isInSafeMode);
  const doubts = inSafeMode.map(({ name }) => ({
    code: "safe-mode",
    message: `${name} is in safe mode, so it may not know every replica, and copies none. Wait until it has left safe mode.`,
  }));
  const all = [...silent, ...doubts];
  return {
    nameNodes,
    // Name services share DataNodes, and the gravest word on each counts.
    status: withoutNameServices(nameNodes.flatMap(dataNodesOf), []),
    doubts: all,
    listings: () =>
      nameNodes
        .flatMap(({ name, fsck }) =>
          paths.map((path) => ({ file: name, chunks: explained(fsck(path), name) })),
        )
        .map((listing, index) => (index === 0 ? { ...listing, doubts: all } : listing)),
  };
}

const dataNodesOf = ({ report, name }: NameNode) => readDataNodes(report, { file: name });

/** Opens a cluster for reading. Each target is a NameNode's web address, a name service or an `hdfs://` URI. */
export async function openHdfs(
  targets: readonly string[],
  options: HdfsOptions = {},
): Promise<HdfsCluster> {
  const { cwd, env = process.env, timeout = 60_000, tools = false, paths = ["/"] } = options;
  // To hdfs, anything else could be a flag or another cluster.
  const stray = paths.find((path) => !/^\/(?!\/)/.test(path));
  const fault =
    optionFault(options, OPTIONS) ??
    (stray === undefined ? undefined : `Give \`paths\` a directory such as /data, not "${stray}".`);
  if (fault) throw new TopoError("invalid-option", fault);
  const conf = options.conf ?? env.HADOOP_CONF_DIR;
  const user = env.HADOOP_USER_NAME || env.USER || userInfo().username;
  const access = { cwd, env: { ...env, HADOOP_CONF_DIR: conf }, timeout, user };
  const found = await Promise.all(targets.map((target) => findService(target, conf, access)));
  const named = found.map(({ service }) => service);
  const isNamed = (other: NameService) => named.some(({ name }) => name === other.name);
  const unnamed = options.paths ? [] : found.flatMap(({ others }) => others);
  const others = new Map(unnamed.filter((one) => !isNamed(one)).map((one) => [one.name, one]));

  async function ask(service: NameService) {
    const answer = await activeOf(service, access, tools).catch((error) => {
      if (isTopoError(error)) return error;
      throw error;
    });
    return isTopoError(answer)
      ? { service, error: answer }
      : { service, active: inService(answer, service, access) };
  }

  async function read(): Promise<HdfsState> {
    const answers = await Promise.all([...named, ...others.values()].map(ask));
    const asked = answers.slice(0, named.length).flatMap(({ active }) => active ?? []);
    if (asked.length === 0)
      throw answers[0]?.error ?? new TopoError("invalid-option", "Name a NameNode.");
    const addresses = (nameNode: NameNode) => dataNodesOf(nameNode).map(({ address }) => address);
    const ours = new Set(others.size > 0 ? asked.flatMap(addresses) : []);
    // Stopping a DataNode harms every name service that has blocks on it, named or not.
    const isOurs = (one: NameNode) =>
      asked.includes(one) || addresses(one).some((at) => ours.has(at));
    const actives = answers.flatMap(({ active }) => active ?? []).filter(isOurs);
    const reached = answers.flatMap(({ service, active }) => (active ? service.origins : []));
    const silent = answers.flatMap(({ service: { name, origins, fileSystem }, error }) => {
      // Both addresses of an HA pair may have been given, each by itself.
      const isPartner = !fileSystem && origins.some((origin) => reached.includes(origin));
      if (!error || isPartner) return [];
      const orElse = others.has(name)
        ? " If it is another cluster's, leave it out of dfs.internal.nameservices, or give `paths` /."
        : "";
      const message = `The name service ${name} did not answer, so its blocks are unknown. ${error.message}${orElse}`;
      return { code: "silent-name-service", message };
    });
    const distinct = new Map(actives.map((one) => [one.namespace, one]));
    return stateOf([...distinct.values()], silent, paths);
  }

  return { read };
}

import { userInfo } from "node:os";
import type { Listing, NameNodeFacts, Problem, Quorum } from "@topo/audit";
import { isTopoError, TopoError } from "@topo/core";
import { type DataNodeStatus, readDataNodes, withoutNameServices } from "@topo/inventory";
import { BOUND, FLAG, NAMES, OBJECT, optionFault, TEXT } from "topo-internal";
import { type ActiveNameNode, activeOf } from "./active";
import { listingsOf } from "./listings";
import type { Access, NameNode } from "./name-node";
import { quorumsOf } from "./quorums";
import type { NameService } from "./services";
import { type Found, findServices } from "./targets";
import { dfsadmin } from "./tools";
import { type NameNodeView, nameNodeViewer } from "./views";
import { RouterFound } from "./web";

export interface HdfsOptions extends Partial<Omit<Access, "user" | "cookies" | "addresses">> {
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
  /** The JournalNodes and the NameNodes of each name service. The listings carry them too. */
  readonly quorums: readonly Quorum[];
  /** For a plan's `nameNodes`. */
  facts(): Promise<NameNodeFacts[]>;
  /** Each call runs fsck anew. */
  listings(): (Listing & { readonly chunks: AsyncIterable<Uint8Array> })[];
}

export interface HdfsCluster {
  /** Finds the active NameNodes anew, so it follows a failover. */
  read(): Promise<HdfsState>;
  /** Asks each NameNode, standbys too, of every name service that shares the DataNodes. */
  everyNameNode(): Promise<NameNodeView[]>;
  /** Runs `hdfs dfsadmin` against that one NameNode, and gives its output. */
  dfsadmin(nameNode: { readonly rpc: string }, ...args: string[]): Promise<string>;
}

const OPTIONS = { conf: TEXT, paths: NAMES, tools: FLAG, timeout: BOUND, cwd: TEXT, env: OBJECT };

async function stateOf(
  nameNodes: readonly ActiveNameNode[],
  silent: readonly Problem[],
  paths: readonly string[],
): Promise<HdfsState> {
  const inSafeMode = nameNodes.filter(({ isInSafeMode }) => isInSafeMode);
  const unsettled = inSafeMode.map(({ name }) => ({
    code: "safe-mode",
    message: `${name} is in safe mode, so it may not know every replica, and copies none. Wait until it has left safe mode.`,
  }));
  const doubts = [...silent, ...unsettled];
  const quorums = (await Promise.all(nameNodes.map(quorumsOf))).flat();
  return {
    nameNodes,
    // Name services share DataNodes, and the gravest word on each counts.
    status: withoutNameServices(nameNodes.flatMap(dataNodesOf), []),
    doubts,
    quorums,
    facts: () => Promise.all(nameNodes.map(({ facts }) => facts?.() ?? {})),
    listings: () =>
      nameNodes
        .flatMap((nameNode) => listingsOf(nameNode, paths))
        .map((listing, index) => (index === 0 ? { ...listing, doubts, quorums } : listing)),
  };
}

const dataNodesOf = ({ report, name }: NameNode) => readDataNodes(report, { file: name });

/** Asks the name services that were named, and those beside them that share their DataNodes. */
async function survey(found: readonly Found[], access: Access, { paths, tools }: HdfsOptions) {
  const named = found.map(({ service }) => service);
  const isNamed = (other: NameService) => named.some(({ name }) => name === other.name);
  const unnamed = paths ? [] : found.flatMap(({ others }) => others);
  const others = new Map(unnamed.filter((one) => !isNamed(one)).map((one) => [one.name, one]));
  async function ask(service: NameService) {
    try {
      return { service, active: await activeOf(service, access, tools ?? false) };
    } catch (error) {
      if (isTopoError(error)) return { service, error };
      throw error;
    }
  }
  const answers = await Promise.all([...named, ...others.values()].map(ask));
  const asked = answers.slice(0, named.length).flatMap(({ active }) => active ?? []);
  if (asked.length === 0)
    throw answers[0]?.error ?? new TopoError("invalid-option", "Name a NameNode.");
  const addresses = (nameNode: NameNode) => dataNodesOf(nameNode).map(({ address }) => address);
  const shared = new Set(others.size > 0 ? asked.flatMap(addresses) : []);
  const originsOf = ({ members }: NameService) => members.map(({ origin }) => origin);
  const reached = answers.flatMap(({ service, active }) => (active ? originsOf(service) : []));
  const isKnown = (id: string) => answers.some(({ service }) => service.id === id);
  const ours = answers.filter(({ service, active, error }) => {
    // Stopping a DataNode harms every name service that has blocks on it, named or not.
    if (active) return asked.includes(active) || addresses(active).some((at) => shared.has(at));
    if (error instanceof RouterFound) return !error.nameServices.every(isKnown);
    // Both addresses of an HA pair may have been given, each by itself.
    return service.fileSystem || !originsOf(service).some((origin) => reached.includes(origin));
  });
  const doubts = ours.flatMap(({ service: { name, unread }, error }) => {
    if (!error) {
      const message = `${name} may have other NameNodes, and share its DataNodes with other name services. ${unread}`;
      return unread ? { code: "unread-configuration", message } : [];
    }
    const orElse = others.has(name)
      ? " If it is another cluster's, leave it out of dfs.internal.nameservices, or give `paths` /."
      : "";
    const message = `The name service ${name} did not answer, so its blocks are unknown. ${error.message}${orElse}`;
    return { code: "silent-name-service", message };
  });
  const distinct = new Map(
    ours.flatMap(({ active }) => (active ? [[active.namespace, active]] : [])),
  );
  return { nameNodes: [...distinct.values()], doubts, ours: ours.map(({ service }) => service) };
}

/** Opens a cluster for reading. Each target is a NameNode's web address, a name service or an `hdfs://` URI. */
export async function openHdfs(
  targets: readonly string[],
  options: HdfsOptions = {},
): Promise<HdfsCluster> {
  const { cwd, env = process.env, timeout = 60_000, paths = ["/"] } = options;
  // To hdfs, anything else could be a flag or another cluster.
  const stray = paths.find((path) => !/^\/(?!\/)/.test(path));
  const fault =
    optionFault(options, OPTIONS) ??
    (stray === undefined ? undefined : `Give \`paths\` a directory such as /data, not "${stray}".`);
  if (fault) throw new TopoError("invalid-option", fault);
  if (options.paths && targets.some((target) => target.startsWith("viewfs://"))) {
    const message = "With `paths`, name the name service that holds them, not a mount table.";
    throw new TopoError("invalid-option", message);
  }
  const conf = options.conf ?? env.HADOOP_CONF_DIR;
  const user = env.HADOOP_USER_NAME || env.USER || userInfo().username;
  const access = {
    cwd,
    env: { ...env, HADOOP_CONF_DIR: conf },
    timeout,
    user,
    cookies: new Map(),
    addresses: new Map(),
  };
  const find = async () =>
    (await Promise.all(targets.map((target) => findServices(target, conf, access)))).flat();
  const view = nameNodeViewer(access);
  let found = await find();
  let services: readonly NameService[] | undefined;

  async function read(): Promise<HdfsState> {
    // A configuration that could not be read last time may be there now.
    if (services && found.some(({ service }) => service.unread)) found = await find();
    const { nameNodes, doubts, ours } = await survey(found, access, options);
    services = ours;
    return stateOf(nameNodes, doubts, paths);
  }

  return {
    read,
    async everyNameNode() {
      if (!services || services.some(({ unread }) => unread)) {
        await read().catch((error) => (isTopoError(error) ? undefined : Promise.reject(error)));
      }
      return view(services ?? found.flatMap(({ service, others }) => [service, ...others]));
    },
    dfsadmin: ({ rpc }, ...args) => dfsadmin(`hdfs://${rpc}`, args, access),
  };
}

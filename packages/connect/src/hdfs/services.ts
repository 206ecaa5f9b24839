import { splitPort, withPort } from "topo-internal";
import type { Settings } from "./pages";

/** Where one NameNode is. */
export interface Member {
  /** Its key among the NameNodes of an HA name service. */
  readonly id?: string;
  readonly origin: string;
  readonly rpc?: string;
}

/** One namespace, and the ways to its NameNodes. */
export interface NameService {
  /** As the user gave it. */
  readonly name: string;
  /** As `dfs.nameservices` has it. */
  readonly id?: string;
  readonly members: readonly Member[];
  /** What `hdfs` calls it. Unknown for one that was given by its web address. */
  readonly fileSystem?: string;
  /** Unknown where a client's configuration leaves them out, as many do. */
  readonly journalNodes?: readonly string[];
  readonly isSecured?: boolean;
  /** Why no configuration tells of its other NameNodes and name services, and the cure. */
  readonly unread?: string;
}

export const listOf = (text = ""): string[] => text.match(/[^\s,;]+/g) ?? [];
export const authorityOf = (uri = "") => /^\w+:\/\/([^/]*)/.exec(uri)?.[1];

const WEB_PORTS = { http: 9870, https: 9871 };
const ROUTER_PORTS = { rpc: 8888, http: 50071, https: 50072 };

/** `id` is undefined where the configuration names no services. */
export function serviceIn(get: Settings, id: string | undefined): NameService {
  const scheme = get("dfs.http.policy")?.toUpperCase() === "HTTPS_ONLY" ? "https" : "http";
  const nodes = listOf(get(`dfs.ha.namenodes.${id}`));
  const ownSetting = (key: string, node?: string) =>
    get(`${key}.${id}.${node}`) ?? get(`${key}.${id}`);
  const setting = (key: string, node?: string) => ownSetting(key, node) ?? get(key);
  const routerPort = (kind: keyof typeof ROUTER_PORTS) =>
    splitPort(get(`dfs.federation.router.${kind}-address`) ?? "").port ?? ROUTER_PORTS[kind];
  const defaultRpc = /^hdfs:\/\/([^/]*)/.exec(get("fs.defaultFS") ?? "")?.[1];
  const members = (nodes.length > 0 ? nodes : [undefined]).map((node) => {
    const rpc = setting("dfs.namenode.rpc-address", node) ?? defaultRpc;
    const key = `dfs.namenode.${scheme}-address`;
    const { host: rpcHost, port: rpcPort } = splitPort(rpc ?? "");
    // Clients name a Router as they name a NameNode, so only its own web port can tell.
    const mayBeRouter = id && !ownSetting(key, node) && rpcPort === routerPort("rpc");
    const web = splitPort(
      mayBeRouter ? `0.0.0.0:${routerPort(scheme)}` : (setting(key, node) ?? ""),
    );
    // A NameNode that listens on every address is reached where its RPC port is.
    const host = ["", "0.0.0.0"].includes(web.host) ? rpcHost : web.host;
    return {
      id: node,
      rpc,
      origin: `${scheme}://${withPort(host, web.port ?? WEB_PORTS[scheme])}`,
    };
  });
  const edits = setting("dfs.namenode.shared.edits.dir", nodes[0]);
  const authority = nodes.length > 0 ? id : members[0]!.rpc;
  return {
    name: id ?? "hdfs",
    id,
    members: members.filter(({ origin }) => URL.canParse(origin)),
    fileSystem: authority && `hdfs://${authority}`,
    journalNodes: edits || nodes.length === 0 ? listOf(authorityOf(edits)) : undefined,
    isSecured: get("hadoop.security.authentication")?.toLowerCase() === "kerberos",
  };
}

export function servicesIn(get: Settings): NameService[] {
  const ids = listOf(get("dfs.nameservices"));
  return (ids.length > 0 ? ids : [undefined]).map((id) => serviceIn(get, id));
}

/** A client's configuration may also define other clusters, which `dfs.internal.nameservices` leaves out. */
export function besides(get: Settings, own: string | undefined): NameService[] {
  const internal = listOf(get("dfs.internal.nameservices"));
  const ids = internal.length > 0 ? internal : listOf(get("dfs.nameservices"));
  return ids.includes(own!) ? ids.filter((id) => id !== own).map((id) => serviceIn(get, id)) : [];
}

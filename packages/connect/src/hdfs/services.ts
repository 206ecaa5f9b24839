import { TopoError } from "@topo/core";
import { readConfiguration } from "@topo/resolvers";
import { splitPort, withPort } from "topo-internal";
import { readJson } from "./http";
import type { Access } from "./name-node";

/** One namespace, and the ways to its NameNodes. */
export interface NameService {
  readonly name: string;
  readonly origins: readonly string[];
  /** What `hdfs` calls it. Unknown for one that was given by its web address. */
  readonly fileSystem?: string;
  readonly journalNodes: readonly string[];
  readonly needsLogin?: boolean;
}

/** A name service that was asked for, and the others that may share its DataNodes. */
interface Found {
  readonly service: NameService;
  readonly others: readonly NameService[];
}

type Settings = (name: string) => string | undefined;

const listOf = (text = ""): string[] => text.match(/[^\s,;]+/g) ?? [];
const authorityOf = (uri = "") => /^\w+:\/\/([^/]*)/.exec(uri)?.[1];

function serviceIn(get: Settings, id: string | undefined): NameService {
  const scheme = get("dfs.http.policy")?.toUpperCase() === "HTTPS_ONLY" ? "https" : "http";
  const nameNodes = listOf(get(`dfs.ha.namenodes.${id}`)).map((node) => `.${id}.${node}`);
  const setting = (key: string, suffix = `.${id}`) =>
    get(key + suffix) ?? get(`${key}.${id}`) ?? get(key);
  const rpcOf = (suffix?: string) =>
    setting("dfs.namenode.rpc-address", suffix) ?? authorityOf(get("fs.defaultFS"));
  const origins = (nameNodes.length > 0 ? nameNodes : [undefined]).map((suffix) => {
    const web = splitPort(setting(`dfs.namenode.${scheme}-address`, suffix) ?? "0.0.0.0");
    // A NameNode that listens on every address is reached where its RPC port is.
    const { host } = web.host === "0.0.0.0" ? splitPort(rpcOf(suffix) ?? "") : web;
    return `${scheme}://${withPort(host, web.port ?? (scheme === "http" ? 9870 : 9871))}`;
  });
  const edits = setting("dfs.namenode.shared.edits.dir", nameNodes[0]);
  return {
    name: id ?? "hdfs",
    origins: origins.filter((origin) => URL.canParse(origin)),
    fileSystem: `hdfs://${nameNodes.length > 0 ? id : rpcOf()}`,
    journalNodes: listOf(authorityOf(edits)),
    needsLogin: get("hadoop.security.authentication")?.toLowerCase() === "kerberos",
  };
}

/** A client's configuration may also define other clusters, which `dfs.internal.nameservices` leaves out. */
function besides(get: Settings, own: string | undefined): NameService[] {
  const internal = listOf(get("dfs.internal.nameservices"));
  const ids = internal.length > 0 ? internal : listOf(get("dfs.nameservices"));
  return ids.includes(own!) ? ids.filter((id) => id !== own).map((id) => serviceIn(get, id)) : [];
}

async function byName(
  target: string,
  conf: string | undefined,
  { cwd, env }: Access,
): Promise<Found> {
  const configuration = conf ? await readConfiguration(conf, { cwd, env }) : undefined;
  const get: Settings = (name) => configuration?.get(name)?.value.trim();
  const ids = listOf(get("dfs.nameservices"));
  const defined = configuration
    ? (ids.length > 0 ? ids : [undefined]).map((id) => serviceIn(get, id))
    : [];
  const name = authorityOf(target) ?? target;
  const fileSystem = `hdfs://${name}`;
  const service = defined.find((one) => one.name === name || one.fileSystem === fileSystem);
  if (service) return { service, others: besides(get, service.name) };
  if (name !== target)
    return { service: { name, origins: [], fileSystem, journalNodes: [] }, others: [] };
  const known = conf
    ? `${conf} defines ${defined.map((one) => one.name).join(", ")}`
    : "give Hadoop's configuration folder with `conf` or HADOOP_CONF_DIR";
  const message = `There is no name service ${name}: ${known}. For a host, write http://${name}:9870.`;
  throw new TopoError("unknown-service", message);
}

function originOf(address: string): string {
  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.origin;
  // The address is not repeated, as it may hold a password.
  const message =
    "Give `namenode` a name service, or an address like http://nn1:9870 with no login in it.";
  throw new TopoError("invalid-option", message);
}

/** A NameNode's own configuration names its HA partner, and the rest of a federation. */
async function byAddress(target: string, access: Access): Promise<Found> {
  const origins = target.split(",").map(originOf);
  const page = await Promise.any(
    origins.map((origin) => readJson(origin, "conf", { format: "json" }, access)),
  ).catch(() => ({}));
  const properties: { key: string; value: string }[] = page.properties ?? [];
  const get: Settings = (name) => properties.find(({ key }) => key === name)?.value.trim();
  const id = get("dfs.nameservice.id");
  const { origins: all, journalNodes } = serviceIn(get, id);
  const partners = get(`dfs.ha.namenodes.${id}`) ? all : [];
  return {
    service: { name: target, origins: [...new Set([...origins, ...partners])], journalNodes },
    others: besides(get, id),
  };
}

/** `target` is a name service, an `hdfs://` URI, or the web addresses of one name service with commas between. */
export function findService(
  target: string,
  conf: string | undefined,
  access: Access,
): Promise<Found> {
  const isName = /^(hdfs:\/\/[^@]+|[^:/]+)$/.test(target);
  return isName ? byName(target, conf, access) : byAddress(target, access);
}

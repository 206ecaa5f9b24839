import { TopoError } from "@topo/core";
import { hostKey } from "@topo/inventory";
import { type Configuration, readConfiguration } from "@topo/resolvers";
import { splitPort, withPort } from "topo-internal";
import type { Access } from "./name-node";
import { brief, readSettings, type Settings } from "./pages";
import { authorityOf, besides, listOf, type NameService, serviceIn, servicesIn } from "./services";

/** A name service that was asked for, and the others that may share its DataNodes. */
export interface Found {
  readonly service: NameService;
  readonly others: readonly NameService[];
}

const rpcPortOf = (address: string) => splitPort(address).port ?? 8020;
const rpcKey = (address: string) => `${hostKey(address)} ${rpcPortOf(address)}`;

/** A NameNode's own configuration names its HA partner, and the rest of a federation. */
async function askedAt(origin: string, access: Access): Promise<Found> {
  const get = await readSettings(origin, access);
  const id = get("dfs.nameservice.id");
  const { name, members, journalNodes } = serviceIn(get, id);
  // The address that answered is kept: the configured one may not be reachable from here.
  const own = members.find((member) => member.id === get("dfs.ha.namenode.id"));
  const partners = members.filter((member) => member.id && member !== own);
  const service = { name, id, members: [{ ...own, origin }, ...partners], journalNodes };
  return { service, others: besides(get, id) };
}

/** A client's configuration often leaves out a standby, or the rest of a federation. */
async function completed({ service, others }: Found, access: Access): Promise<Found> {
  const asking = new AbortController();
  const briefly = { ...brief(access), signal: asking.signal };
  const told = await Promise.any(service.members.map(({ origin }) => askedAt(origin, briefly)))
    .catch(() => undefined)
    .finally(() => asking.abort());
  if (!told) return { service, others };
  const { members, journalNodes } = told.service;
  const isNew = ({ name }: NameService) => [service, ...others].every((one) => one.name !== name);
  return {
    service:
      members.length > service.members.length ? { ...service, members, journalNodes } : service,
    others: [...others, ...told.others.filter(isNew)],
  };
}

function originOf(address: string): string {
  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.origin;
  // The address is not repeated, as it may hold a password.
  const message =
    "Give `namenode` a name service, or an address like http://nn1:9870 with no login in it.";
  throw new TopoError("invalid-option", message);
}

async function byAddress(name: string, access: Access): Promise<Found> {
  const origins = name.split(",").map(originOf);
  const { service, others } = await Promise.any(origins.map((one) => askedAt(one, access))).catch(
    ({ errors }: AggregateError): Found => {
      const unread = `Its page /conf could not be read. ${errors[0].message} Or give \`namenode\` the name service, with \`conf\`.`;
      return { service: { name, members: [], unread }, others: [] };
    },
  );
  const more = origins.filter((origin) => !service.members.some((one) => one.origin === origin));
  const members = [...service.members, ...more.map((origin) => ({ origin }))];
  return { service: { ...service, name, members }, others };
}

/** An RPC address that the configuration lacks, or spells otherwise. Its host's web port may tell. */
function byRpcAddress(name: string, defined: readonly NameService[], access: Access) {
  const known = defined.flatMap(({ members }) => members.map(({ origin }) => new URL(origin)));
  const { host } = splitPort(name);
  const origins =
    known.length > 0
      ? known.map(({ protocol, port }) => `${protocol}//${withPort(host, Number(port))}`)
      : [`http://${withPort(host, 9870)}`, `https://${withPort(host, 9871)}`];
  async function ifSame(origin: string): Promise<Found> {
    const found = await askedAt(origin, brief(access));
    // A machine may run the NameNodes of several name services.
    const isSame = found.service.members.some(
      ({ rpc }) => rpc && rpcPortOf(rpc) === rpcPortOf(name),
    );
    return isSame ? { ...found, service: { ...found.service, name } } : Promise.reject();
  }
  const unread = `Neither a configuration nor its usual web port tells of it. Give \`conf\` the cluster's configuration folder, or \`namenode\` the web address.`;
  const service = { name, members: [], fileSystem: `hdfs://${name}`, unread };
  return Promise.any([...new Set(origins)].map(ifSame)).catch(() => ({ service, others: [] }));
}

/** What a ViewFs mount table links to in HDFS. */
function mountsIn(configuration: Configuration, table: string): string[] {
  const links = configuration.names
    .filter((key) => key.startsWith(`fs.viewfs.mounttable.${table}.link`))
    .flatMap((key) => listOf(configuration.get(key)?.value));
  return [...new Set(links.flatMap((link) => /^hdfs:\/\/[^/]+/.exec(link) ?? []))];
}

/**
 * `target` is a name service, an `hdfs://` or `viewfs://` URI, or the web addresses of one name
 * service with commas between.
 */
export async function findServices(
  target: string,
  conf: string | undefined,
  access: Access,
): Promise<Found[]> {
  if (!/^((hdfs|viewfs):\/\/[^@]*|[^:/]+)$/.test(target)) return [await byAddress(target, access)];
  const { cwd, env } = access;
  const configuration = conf ? await readConfiguration(conf, { cwd, env }) : undefined;
  const get: Settings = (key) => configuration?.get(key)?.value.trim();
  const defined = configuration ? servicesIn(get) : [];
  async function find(wanted: string): Promise<Found> {
    const name = authorityOf(wanted) ?? wanted;
    const isUri = name !== "" && wanted.startsWith("hdfs://");
    const hasIt = ({ members }: NameService) =>
      isUri && members.some(({ rpc }) => rpc && rpcKey(rpc) === rpcKey(name));
    const service = defined.find((one) => one.name === name) ?? defined.find(hasIt);
    if (service) return completed({ service, others: besides(get, service.name) }, access);
    if (isUri) return byRpcAddress(name, defined, access);
    const known = conf
      ? `${conf} defines ${defined.map((one) => one.name).join(", ")}`
      : "give Hadoop's configuration folder with `conf` or HADOOP_CONF_DIR";
    const message =
      wanted === name
        ? `There is no name service ${name}: ${known}. For a host, write http://${name}:9870.`
        : `${wanted} leads to no name service: ${known}.`;
    throw new TopoError("unknown-service", message);
  }
  const table = target.startsWith("viewfs://") && (authorityOf(target) || "default");
  const mounts = table && configuration ? mountsIn(configuration, table) : [];
  return Promise.all((mounts.length > 0 ? mounts : [target]).map(find));
}

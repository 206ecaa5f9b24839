// What the user means by the fields of "Add a host".
import type { HostReport } from "@topo/audit";
import { isUnknownRack, locationDepth, locationSegments, normalizeLocation } from "@topo/core";
import { type Inventory, javaAddress } from "@topo/inventory";
import { someOf, splitPort } from "topo-internal";

export type ListedHost = Pick<HostReport, "name" | "hostname" | "location">;

/** As it was typed. */
export interface HostFields {
  readonly host: string;
  readonly rack: string;
  /** A broker's. Left empty, it is the next one. */
  readonly id: string;
}

export interface NewHost {
  readonly name: string;
  readonly location: string;
  readonly port?: number;
  readonly brokerId?: number;
}

const KAFKA_PORT = 9092;
const MAX_PORT = 65_535;

export const nextBrokerId = (hosts: readonly ListedHost[]): number =>
  1 + hosts.reduce((most, { name }) => Math.max(most, Number(name)), 0);

const distinct = (items: readonly string[]) => [...new Set(items)];
const pathOf = (segments: readonly string[]) => `/${segments.join("/")}`;

/** Where the broker list has a broker, which a table may put elsewhere. */
const listedRack = ({ name }: ListedHost, brokers: Inventory | undefined) =>
  brokers?.hosts.find(({ brokerId }) => String(brokerId) === name)?.location;

/** A rack may be given by its path, by the end of its path, or as Kafka spells it. */
function locationOf(typed: string, hosts: readonly ListedHost[], brokers?: Inventory): string {
  const path = normalizeLocation(`/${typed}`);
  const racks = distinct(hosts.map(({ location }) => location));
  const [sample = path] = racks;
  const lacking = locationDepth(sample) - locationDepth(path);
  const peers = hosts.filter((host) => listedRack(host, brokers) === path);
  const readings = [
    racks.filter((rack) => rack.endsWith(path)),
    distinct(peers.map(({ location }) => location)),
    // A new rack, in each data centre that it may be in.
    distinct(racks.map((rack) => pathOf(locationSegments(rack).slice(0, lacking)))).flatMap(
      (parent) => (lacking > 0 ? parent + path : []),
    ),
  ];
  const meant = readings.find((paths) => paths.length > 0) ?? [path];
  if (meant.length > 1) throw new Error(`${typed} may be ${someOf(meant)}. Give its whole path.`);
  if (locationDepth(meant[0]!) === locationDepth(sample)) return meant[0]!;
  throw new Error(`${typed} is not at the depth of the other racks, such as ${sample}.`);
}

export function newDataNode(fields: HostFields, hosts: readonly ListedHost[]): NewHost {
  const { host: name } = splitPort(fields.host);
  if (javaAddress(name) === undefined) {
    throw new Error(`${name} is no IP address, and this listing knows its hosts by address.`);
  }
  return { name, location: locationOf(fields.rack, hosts) };
}

export function newBroker(
  fields: HostFields,
  hosts: readonly ListedHost[],
  brokers: Inventory,
): NewHost {
  const { host: name, port = brokers.hosts[0]?.port ?? KAFKA_PORT } = splitPort(fields.host);
  if (port > MAX_PORT || (name.includes(":") && javaAddress(name) === undefined)) {
    throw new Error(`Write the host as k10.example or k10.example:9092, not ${fields.host}.`);
  }
  const brokerId = fields.id === "" ? nextBrokerId(hosts) : Number(fields.id);
  if (hosts.some((host) => host.name === String(brokerId))) {
    throw new Error(`There is a broker ${brokerId} already. Give another id.`);
  }
  return { name, port, brokerId, location: locationOf(fields.rack, hosts, brokers) };
}

/** The `broker.rack` of a new broker: that of the others in its rack, or else one as deep as theirs. */
export function brokerRack(location: string, hosts: readonly ListedHost[], brokers: Inventory) {
  const peer = hosts.find((host) => host.location === location && listedRack(host, brokers));
  const segments = locationSegments(peer ? listedRack(peer, brokers)! : location);
  const depth = brokers.depth || segments.length;
  const above = locationSegments(brokers.hosts[0]?.location ?? location).slice(0, -1);
  const own = [...above, ...segments].slice(-depth);
  if (isUnknownRack(pathOf(own))) return "null";
  return depth === 1 ? own[0]! : pathOf(own);
}

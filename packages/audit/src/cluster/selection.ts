import { normalizeLocation, parsePath, TopoError } from "@topo/core";
import { hostKey, type Inventory } from "@topo/inventory";
import type { Cluster } from "./cluster";
import { isInDefaultRack, type Member } from "./member";

type Test = (host: Member) => boolean;

const portOf = (text: string) => /(?:^[^:]*|\]|^(?:[^:]+:){7}[^:]+):(\d+)$/.exec(text)?.[1];

/** Matches generously: stopping one host too many can only turn a yes into a no. */
function hostTest(text: string, inventory: Inventory | undefined): Test {
  const key = hostKey(text);
  const port = portOf(text);
  const record = inventory?.find(text);
  return (host) => {
    const ownPort = portOf(host.name) ?? host.record?.port?.toString();
    if (port !== undefined && ownPort !== undefined && port !== ownPort) return false;
    if (record && record === host.record) return true;
    const names = [
      host.name,
      host.hostname,
      host.status?.hostname,
      ...(host.record?.addresses ?? []),
    ];
    return names.some((name) => {
      const own = hostKey(name ?? "");
      return (
        name !== undefined && (own === key || (/^[a-z]/.test(key) && own.startsWith(`${key}.`)))
      );
    });
  };
}

function isWithin({ location }: Member, path: string): boolean {
  return `${location}/`.startsWith(`${path}/`);
}

function pathTest(text: string, inventory: Inventory | undefined): Test {
  const path = normalizeLocation(text);
  const { name, location } = parsePath(path);
  const isNamed = hostTest(name, inventory);
  return (host) => isWithin(host, path) || (host.location === location && isNamed(host));
}

/** The hosts and domains that the user wants to stop. */
export class Selection {
  readonly #cluster: Cluster;
  readonly #targets: readonly { text: string; matches: Test }[];

  constructor(cluster: Cluster, names: readonly string[]) {
    this.#cluster = cluster;
    this.#targets = names.map((name) => {
      const text = name.trim();
      return { text, matches: (text[0] === "/" ? pathTest : hostTest)(text, cluster.inventory) };
    });
  }

  has(host: Member): boolean {
    return this.#targets.some(({ matches }) => matches(host));
  }

  /** A host whose rack is unknown may stand in any domain. */
  mayHave(host: Member): boolean {
    const isUnplaced = host.knownLocation === undefined || isInDefaultRack(host);
    return isUnplaced && this.#targets.some(({ text }) => text[0] === "/");
  }

  /** A name that stops nothing would make any failure look harmless. */
  checkAllMatch(): void {
    const { members } = this.#cluster;
    const listed = members.filter(({ state }) => state !== "unlisted");
    // Where a listed host has no row, a row that seems unused may be that host by another address.
    const candidates = listed.every(({ record }) => record) ? members : listed;
    const stray = this.#targets.find(({ matches }) => !candidates.some(matches));
    if (!stray) return;
    const [example] = listed;
    const next = example
      ? `Name a host like ${example.name} or a domain like ${example.rack.path}; --table or --report links names to addresses.`
      : "The listing has no replicas.";
    const message = `"${stray.text}" matches no host or domain of the listing. ${next}`;
    throw new TopoError("unknown-host", message);
  }
}

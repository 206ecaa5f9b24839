import { isUnknownRack } from "@topo/core";
import { hostKey, stemOf } from "@topo/inventory";
import { groupBy, someOf, splitPort } from "topo-internal";
import type { ScannedCluster } from "../model/cluster";
import {
  type Host,
  isGone,
  isRunning,
  isSilent,
  machineNames,
  namesOf,
  someHosts,
} from "../model/host";
import { type CodeOf, type ProblemWith, problemCodes } from "../model/problem";
import type { Quorum } from "../model/quorum";
import { Selection } from "../model/selection";

const problem = problemCodes({
  "quorum-too-small": "lasting",
  "quorum-degraded": "passing",
  "unplaced-quorum": "lasting",
  "unread-quorum": "passing",
});
type Objection = CodeOf<typeof problem>;

/** The DataNodes or brokers of one machine. */
export class Machine {
  /** While one of these runs, the machine is on, whatever else stops. */
  readonly keepers: readonly Host[];

  constructor(readonly servers: readonly Host[]) {
    this.keepers = servers.filter((host) => isRunning(host) && host.state !== "decommissioned");
  }

  stopsWith(stopping: ReadonlySet<Host>): boolean {
    const stops = (host: Host) => stopping.has(host);
    return this.servers.some(stops) && this.keepers.every(stops);
  }
}

function machinesOf(hosts: readonly Host[]): Machine[] {
  const groups = groupBy(hosts, (host) => hostKey(machineNames(host).at(-1) ?? host.name));
  return Array.from(groups.values(), (servers) => new Machine(servers));
}

export interface Member {
  readonly name: string;
  readonly isUp: boolean;
  /** None if it has a machine to itself. A short name may fit several. */
  readonly machines: readonly Machine[];
  /** Undefined when its rack is unknown. */
  readonly location: string | undefined;
  /** It may be on any of `candidates` that holds no other member. */
  readonly isUnplaced: boolean;
  readonly candidates: readonly Host[];
}

/** A machine on two networks usually has one first name on both: `dn1.data` and `dn1.admin`. */
function namesakesOf(names: readonly string[], hosts: readonly Host[]): Host[] {
  const stems = new Set(names.map(stemOf));
  return hosts.filter((host) => machineNames(host).some((name) => stems.has(stemOf(name))));
}

/** With `eachServer`, a member stops only if it is a part of a server's own process. */
function memberOf(cluster: ScannedCluster, quorum: Quorum, name: string, eachServer: boolean) {
  const { hosts, options, outline } = cluster;
  const names = [name, ...(quorum.aliases?.[name] ?? [])].map((one) => splitPort(one).host);
  const selection = new Selection(cluster, names, { generous: true });
  const own = hosts.filter((host) => host.name === name && host.state !== "unlisted");
  const servers = own.length > 0 || eachServer ? own : hosts.filter((host) => selection.has(host));
  // A retired DataNode is dead for good, and only the cluster knows whether its machine is on.
  const isAway = (host: Host) =>
    isSilent(host) ||
    host.state === "maintenance" ||
    (host.state === "dead" && (own.length > 0 || !isGone(host) || !quorum.down));
  const given = names.map((one) => options.inventory?.locate(one)).find(Boolean);
  const isKnown = given && !isUnknownRack(given, { nodeGroups: outline.hasNodeGroups });
  const hasRow = names.some((one) => options.inventory?.find(one));
  const isPlaced = eachServer || servers.length > 0 || hasRow;
  const mayBeAny = quorum.unplaced?.includes(name) === true;
  const candidates = isPlaced ? [] : mayBeAny ? hosts : namesakesOf(names, hosts);
  return {
    name,
    isUp: !quorum.down?.includes(name) && !(servers.length > 0 && servers.every(isAway)),
    machines: machinesOf(servers),
    location: isKnown ? given : options.default,
    isUnplaced: candidates.length > 0,
    candidates,
  };
}

/** A quorum among the hosts of a cluster. It alone says what stopping some of them does to it. */
export class PlacedQuorum {
  readonly members: readonly Member[];
  readonly needs: number;
  /** The machines on which an unplaced member may be. */
  readonly suspects: readonly Machine[];
  readonly #suspectOf: ReadonlyMap<Host, Machine>;

  constructor(
    cluster: ScannedCluster,
    readonly stated: Quorum,
    eachServer = false,
  ) {
    this.members = stated.hosts.map((name) => memberOf(cluster, stated, name, eachServer));
    this.needs = stated.needs ?? Math.floor(stated.hosts.length / 2) + 1;
    const taken = new Set(this.members.flatMap(serversOf));
    const candidates = new Set(this.members.flatMap((one) => one.candidates));
    this.suspects = machinesOf([...candidates].filter((host) => !taken.has(host)));
    this.#suspectOf = new Map(
      this.suspects.flatMap((machine) => machine.servers.map((host) => [host, machine])),
    );
  }

  /**
   * A sole server on a machine of its own, whose rack no input gives. The cluster's own racks never
   * do, so a doubt would refuse every rack of every such cluster. A yes names it instead.
   */
  get presumed(): string | undefined {
    const [only, ...others] = this.members;
    const isSole = only && others.length === 0 && this.stated.needs !== undefined;
    return isSole && !only.machines[0] && !only.isUnplaced && !only.location
      ? only.name
      : undefined;
  }

  /** Why these hosts must not stop, if the quorum is a reason. `domains` stop with all that is in them. */
  objection(stopping: ReadonlySet<Host>, domains?: Selection): Objection | undefined {
    if (this.stated.unread !== undefined) return "unread-quorum";
    const { members, needs } = this;
    const sure = members.filter((member) => goesWith(member, stopping, domains));
    const suspects = new Set([...stopping].flatMap((host) => this.#suspectOf.get(host) ?? []));
    const anyOf = [...suspects].filter((machine) => machine.stopsWith(stopping)).length;
    const rest = members.filter((member) => !sure.includes(member));
    const mayTake = (some: readonly Member[]) =>
      Math.max(
        domains && !this.presumed ? some.filter(hasUnknownRack).length : 0,
        Math.min(anyOf, some.filter(({ isUnplaced }) => isUnplaced).length),
      );
    const { unsure } = this.stated;
    const up = rest.filter(({ isUp }) => isUp && unsure === undefined);
    // A member that is catching up is needed too, while there is no majority without it.
    if (sure.length + mayTake(rest) === 0 || up.length - mayTake(up) >= needs) return undefined;
    if (rest.length < needs) return "quorum-too-small";
    if (rest.length - mayTake(rest) < needs) return "unplaced-quorum";
    return unsure === undefined ? "quorum-degraded" : "unread-quorum";
  }

  /** `subject` names the hosts, to start a sentence with. */
  describe(code: Objection, subject: string, hosts: readonly string[]): ProblemWith<"hosts"> {
    const { name, needs, unread, unsure, lasting } = this.stated;
    const named = (test: (member: Member) => boolean) =>
      someOf(this.members.filter(test).map((member) => member.name));
    const harm = needs ? `too few of ${name} would be left` : `${name} would lose the majority`;
    const up = `${this.members.filter(({ isUp }) => isUp).length} of ${this.members.length} up`;
    const reasons: Record<Objection, string> = {
      "quorum-too-small": `With ${up}, ${harm}. Keep enough of their machines on (${named(() => true)}), or first move a member to another.`,
      "quorum-degraded": `With ${up}, ${harm}. Bring the other members back first: ${named(({ isUp }) => !isUp)}.`,
      "unplaced-quorum": `It is not known where some of ${name} run (${named(hasUnknownRack)}), and at worst ${harm}. ${this.suspects[0] ? "Stop fewer machines at once" : "Name the hosts in place of their rack"}, or give \`inventory\` with each of those names in its machine's row.`,
      "unread-quorum":
        unread === undefined
          ? `Nothing shows that the rest of ${name} are up. ${unsure}`
          : `Nothing shows which machines run ${name}. ${unread}`,
    };
    const made = problem(code, `${subject} ${reasons[code]}`, { hosts, quorum: name });
    return code === "unread-quorum" && lasting ? { ...made, lasting } : made;
  }
}

export const serversOf = ({ machines }: Member) => machines.flatMap(({ servers }) => servers);

function hasUnknownRack(member: Member): boolean {
  const servers = serversOf(member);
  return member.isUnplaced || (servers[0] ? servers.some(({ rack }) => !rack) : !member.location);
}

function goesWith(member: Member, stopping: ReadonlySet<Host>, domains?: Selection): boolean {
  const { machines, location } = member;
  if (machines[0]) return machines.some((machine) => machine.stopsWith(stopping));
  return location !== undefined && domains?.inDomain({ location }) === true;
}

/** Why the machines of some hosts must stay on, whatever becomes of their blocks. */
export function quorumObstacles(
  { cluster, quorums }: { readonly cluster: ScannedCluster; readonly quorums: readonly Quorum[] },
  selection: Selection,
): ProblemWith<"hosts">[] {
  const stopping = cluster.inOrder.filter((host) => selection.has(host));
  return quorums.flatMap((stated) => {
    const quorum = new PlacedQuorum(cluster, stated);
    const code = quorum.objection(new Set(stopping), selection.hasDomain ? selection : undefined);
    if (!code) return [];
    const holders = new Set(quorum.members.flatMap(serversOf));
    const voters = stopping.filter((host) => holders.has(host));
    const mayBeAny = stated.unread !== undefined || quorum.suspects.length > 0;
    const hosts = mayBeAny ? stopping : voters;
    const subject = hosts[0]
      ? `The ${hosts[1] ? "machines" : "machine"} of ${someHosts(hosts)} must stay on.`
      : "Other machines may stand there too.";
    const made = quorum.describe(code, subject, namesOf(hosts));
    return {
      ...made,
      code: (code !== "unread-quorum" && cluster.system.wording?.quorumCode) || code,
    };
  });
}

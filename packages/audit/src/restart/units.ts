import { hostKey } from "@topo/inventory";
import { remembered, splitPort } from "topo-internal";
import { someHosts } from "../audit/notices";
import type { Fleet } from "../cluster/fleet";
import type { Member } from "../cluster/member";

/** A broker that the broker list lacks has neither a host name nor an address. */
function machineNames({ name, hostname }: Member): string[] {
  const address = /^\d+$/.test(name) ? undefined : splitPort(name).host;
  return [hostname, address].filter((known) => known !== undefined);
}

/**
 * A unit is what stops at once: a DataNode or broker, or with `machines` all those on one machine.
 * A unit has the id of its first member.
 */
export class Units {
  /** By member. */
  readonly unitOf: number[] = [];
  readonly #fleet: Fleet;
  readonly #machines: Map<string, number> | undefined;

  constructor(fleet: Fleet, machines: boolean) {
    this.#fleet = fleet;
    this.#machines = machines ? new Map() : undefined;
  }

  /** Takes the fleet's members in the order of their ids. */
  add(member: Member): void {
    const machines = this.#machines;
    const keys = machines ? machineNames(member).map((name) => hostKey(name)) : [];
    const unit = keys.map((key) => machines!.get(key)).find((id) => id !== undefined) ?? member.id;
    for (const key of keys) remembered(machines!, key, () => unit);
    this.unitOf.push(unit);
  }

  /** The units of these members, each once. */
  of(members: readonly Member[]): number[] {
    return [...new Set(members.map(({ id }) => this.unitOf[id]!))];
  }

  /** False for a machine with no known host name or address. */
  hasName(unit: number): boolean {
    return !this.#machines || machineNames(this.#fleet.members[unit]!).length > 0;
  }

  readonly nameOf = (unit: number): string => {
    const member = this.#fleet.members[unit]!;
    return (this.#machines && machineNames(member)[0]) ?? member.name;
  };

  /** For a message: `192.0.2.1:9866 (dn1)`. */
  readonly labelOf = (unit: number): string =>
    this.#machines ? this.nameOf(unit) : someHosts([this.#fleet.members[unit]!]);
}

import type { Quorum } from "@topo/audit";
import { isSameName } from "@topo/inventory";

/** A DataNode's address or a broker's id, with the names that a plan's table has for its machine. */
interface Machine {
  readonly server: string;
  readonly names: readonly string[];
}

/** Gives each member of a quorum the servers that share its machine. */
export function placedBy(machines: readonly Machine[], quorum: Quorum): Quorum {
  const aliases = quorum.hosts.map((member) => {
    const others = quorum.aliases?.[member] ?? [];
    const isOwn = (alias: string) => [member, ...others].some((name) => isSameName(name, alias));
    const beside = machines.filter(({ names }) => names.some(isOwn));
    return [member, [...others, ...beside.map(({ server }) => server)]];
  });
  return { ...quorum, aliases: Object.fromEntries(aliases) };
}

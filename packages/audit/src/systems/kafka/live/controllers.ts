import { hostKey } from "@topo/inventory";
import { counted, someOf } from "topo-internal";
import type { Problem } from "../../../model/problem";
import type { BrokerState } from "./snapshot";

/** One of KRaft's controllers. One that is also a broker has that broker's id. */
export interface Voter {
  readonly id: number;
  readonly host?: string;
  readonly isUp: boolean;
}

/** A controller stops with the brokers of its machine or, on a machine of its own, with its rack. */
export function lostMajority(
  voters: readonly Voter[],
  brokers: readonly BrokerState[],
  stopping: readonly string[],
  stops: (machine?: string) => boolean | undefined,
): Problem[] {
  const fates = voters.map(({ id, host, isUp }) => {
    const own = brokers.filter((broker) => broker.id === id);
    const beside = own[0]
      ? own
      : brokers.filter((one) => hostKey(one.host) === hostKey(host ?? ""));
    const stoppers = [id, ...beside.map((broker) => broker.id)]
      .map(String)
      .filter((name) => stopping.includes(name));
    const goes = stoppers.length > 0 || (beside.length === 0 && isUp && stops(host));
    return { name: host ?? `${id}`, isUp, stoppers, goes };
  });
  const left = fates.filter(({ isUp, goes }) => isUp && goes === false).length;
  if (2 * left > voters.length || fates.every(({ goes }) => goes === false)) return [];

  const hosts = [...new Set(fates.flatMap(({ stoppers }) => stoppers))];
  const apart = fates.filter(({ goes, stoppers }) => goes !== false && stoppers.length === 0);
  const unplaced = apart.flatMap(({ goes, name }) => (goes ? [] : name));
  const down = [
    ...(hosts.length > 0 ? [`broker ${someOf(hosts)}`] : []),
    ...(apart.length > 0 ? [`controller ${someOf(apart.map(({ name }) => name))}`] : []),
  ];
  const loss = `With ${down.join(" and ")} down, ${left} of ${counted(voters.length, "KRaft controller")} would be left. Without a majority, no partition gets a new leader.`;
  // Kafka before 3.9 does not tell the controllers' hosts.
  const orTable = voters.every(({ host }) => host)
    ? ", or give a table with the brokers and the controllers"
    : "";
  const message =
    unplaced.length === 0
      ? loss
      : `The rack of controller ${someOf(unplaced)} is unknown. ${loss} Name only brokers in \`fail\`${orTable}.`;
  return [{ code: "controller-quorum", message, hosts }];
}

import type { Host, NetworkTopology } from "@topo/core";
import { domainAt } from "../domains";
import type { Draft, Spread, Strategy } from "../types";
import { addNearWriter } from "./writer";

type Step = <Data>(draft: Draft<Data>, rackDepth: number) => Host<Data> | undefined;

/** Two racks, and Hadoop's `maxNodesPerRack`. */
export function twoRacks(
  topology: NetworkTopology<unknown>,
  replication: number,
  racks: number,
): Spread {
  const replicas = Math.min(replication, topology.hostCount);
  const cap =
    racks <= 1 || replicas <= 1
      ? replication
      : Math.min(Math.floor((replicas - 1) / racks) + 2, replicas - 1);
  return { depth: topology.rackDepth, distinct: 2, cap };
}

const offFirstRack: Step = (draft, rackDepth) =>
  draft.pick(undefined, [domainAt(draft.hosts[0]!, rackDepth)]);

const onFirstRack: Step = (draft, rackDepth) => draft.pick(domainAt(draft.hosts[0]!, rackDepth));

function sharesRack<Data>({ hosts }: Draft<Data>, rackDepth: number): boolean {
  return domainAt(hosts[0]!, rackDepth) === domainAt(hosts[1]!, rackDepth);
}

// A new block's third replica joins the second; a copy goes beside the host that sends it.
const hdfsThird: Step = (draft, rackDepth) => {
  if (sharesRack(draft, rackDepth)) return offFirstRack(draft, rackDepth);
  const { hosts } = draft;
  const beside = draft.existing.length === 0 ? hosts[1]! : (draft.writer ?? hosts[0]!);
  const other = hosts[beside === hosts[0] ? 1 : 0]!;
  return draft.pick(domainAt(beside, rackDepth)) ?? draft.pick(domainAt(other, rackDepth));
};

const localThird: Step = (draft, rackDepth) =>
  (sharesRack(draft, rackDepth) ? offFirstRack : onFirstRack)(draft, rackDepth);

const isDue = <Data>(draft: Draft<Data>, index: number) =>
  draft.missing > 0 && draft.hosts.length === index;

/** The writer, then a step each for the second and third replica. The rest go anywhere. */
function threeSteps(name: string, second: Step, third: Step) {
  return <Data>(topology: NetworkTopology<Data>): Strategy<Data> => ({
    name,
    storagePolicy: "HOT",
    spread: (replication, racks) => twoRacks(topology, replication, racks),
    fill(draft) {
      const { rackDepth } = topology;
      if (isDue(draft, 0)) addNearWriter(draft, rackDepth);
      if (isDue(draft, 1)) draft.add(second(draft, rackDepth) ?? draft.pick());
      if (isDue(draft, 2)) draft.add(third(draft, rackDepth));
    },
  });
}

/** Hadoop's default: the writer, a remote rack, that same remote rack. */
export const hdfs = threeSteps("hdfs", offFirstRack, hdfsThird);

/** The rule of early Hadoop: the writer, its rack, another rack. */
export const localRackFirst = threeSteps("local-rack-first", onFirstRack, localThird);

import type { MovePlan } from "@topo/placement";
import { counted, grouped, partitionName, someOf } from "topo-internal";
import { namesOf } from "../../../model/host";
import { type Problem, problemsThatApply } from "../../../model/problem";
import { quorumObstacles } from "../../../scan/quorums";
import type { Scan } from "../../../scan/scan";
import type { Brokers } from "./brokers";
import { hasFailed } from "./log-dirs";
import { obstaclesOf } from "./obstacles";
import type { Partition } from "./partitions";
import type { ChangeRequest } from "./request";
import { limitsRoom } from "./sizes";

function somePartitions(names: readonly string[]): string {
  return `${counted(names.length, "partition")} (${someOf(names)})`;
}

function electionAdvice(misled: readonly Partition[]): string {
  return `The plan counts preferred leaders, but another replica now leads ${somePartitions(misled.map(({ name }) => name))}. Afterwards, run: kafka-leader-election.sh --election-type preferred --all-topic-partitions`;
}

/** The obstacles of some partitions, each with a lead and a few of them. */
export function heldPartitions(
  partitions: readonly Partition[],
  brokers: Brokers,
  lead: string,
): Problem[] {
  return obstaclesOf(partitions, brokers).map(({ examples, ...obstacle }) => {
    const { blocks, message } = obstacle;
    const more = blocks > examples.length ? ` and ${grouped(blocks - examples.length)} more` : "";
    const names = examples.map(({ file, block }) => partitionName(file, block)).join(", ") + more;
    return {
      ...obstacle,
      message: `${lead}: ${counted(blocks, "partition")} (${names}). ${message}`,
    };
  });
}

/** In Kafka's words, and without the partitions on hold, which have notices of their own. */
export function engineObstacles({ obstacles }: MovePlan): MovePlan["obstacles"] {
  return obstacles
    .filter(({ code }) => code !== "fixed")
    .map((each) => ({
      ...each,
      message: each.message
        .replaceAll("replica set", "partition")
        .replace(/(?<= )host(?=s?\b)/g, "broker"),
    }));
}

/** What a plan and a repair both say of the brokers and of the listing. */
export function clusterWarnings(
  { gaps }: Scan,
  { unusable, hasRacks }: Brokers,
  plan: MovePlan,
): Problem[] {
  const idle = [...unusable].map(([name, fault]) => `${name} (${fault})`);
  return [
    ...gaps,
    ...problemsThatApply([
      ["unusable-brokers", idle.length > 0, `No replica goes to broker ${someOf(idle, 10)}.`],
      [
        "unverified",
        hasRacks && plan.unverified > 0,
        `${counted(plan.unverified, "partition")} may be on too few racks, but that depends on a broker whose rack is unknown. Nothing is moved on a guess.`,
      ],
      [
        "no-racks",
        !hasRacks,
        "No broker has a known rack, so the plan cannot keep replicas on different racks.",
      ],
    ]),
  ];
}

/** A partition on hold is an obstacle if the change needs it to move, and otherwise a warning. */
export function changeProblems(
  scan: Scan,
  request: ChangeRequest,
  brokers: Brokers,
  partitions: readonly Partition[],
  plan: MovePlan,
  unsized: readonly Partition[],
): { obstacles: Problem[]; warnings: Problem[] } {
  const drained = new Set(namesOf(request.drained));
  const demoted = new Set(namesOf(request.demoted));
  // A failed disk stops no change that is about other brokers.
  const restores = drained.size + demoted.size === 0 && request.replication === undefined;
  const isNeeded = ({ replicas, obstacle, evicted }: Partition) =>
    (evicted.length > 0 &&
      (request.drainedDisks.length > 0 || (restores && obstacle !== "excluded"))) ||
    replicas.some((name) => drained.has(name)) ||
    demoted.has(replicas[0]!) ||
    (obstacle !== "excluded" && replicas.length !== (request.replication ?? replicas.length));
  const held = partitions.filter(({ obstacle }) => obstacle !== undefined);
  const spared = held.filter(
    (partition) => partition.obstacle !== "excluded" && !isNeeded(partition),
  );
  const guessed = problemsThatApply([
    [
      "unknown-sizes",
      unsized.length > 0,
      `\`logDirs\` lacks ${somePartitions(unsized.map(({ name }) => name))}. Each is taken to be as large as the largest of its topic, or empty. Export the log directories again.`,
    ],
  ]);
  const needsEverySize = request.capacity !== undefined;
  const misled = partitions.filter(
    ({ leader, replicas, obstacle }) => !obstacle && leader !== replicas[0],
  );
  // Only a partition that is reassigned gets an election.
  const misledByDemoted = partitions.filter(
    ({ leader, replicas }) => leader !== replicas[0] && demoted.has(leader!),
  );
  const changes = misledByDemoted.length > 0 ? plan.changes : [];
  const changed = new Set(changes.map(({ index }) => partitions[index]));
  const stillLed = misledByDemoted.filter((each) => !changed.has(each));
  const unrestored = partitions.filter(({ lost, evicted }) => lost.length > evicted.length);
  const isRoomLimited = limitsRoom(request);
  const reported = new Set(request.logDirs?.map(({ broker }) => `${broker}`));
  const unreported = namesOf(request.destinations ?? scan.targets).filter(
    (name) =>
      isRoomLimited && !reported.has(name) && !drained.has(name) && !brokers.unusable.has(name),
  );
  const unknownUse = {
    code: "unknown-use",
    message: `\`logDirs\` lacks broker ${someOf(unreported, 10)}, so its use is unknown and no replica goes there. Export the log directories of all brokers.`,
    hosts: unreported,
  };
  const stopped = engineObstacles(plan).map(({ code, message, count, hosts, unproven }) =>
    code === "no-room" && unreported.length > 0
      ? { ...unknownUse, blocks: count, unproven: true }
      : { code, message, blocks: count, hosts, unproven },
  );
  // The change is made for these. Only a repair of their racks is left undone, with good reason.
  const isUnrepaired = ({ code }: Problem) => code === "stops-writes";
  const isSaid = unreported.length === 0 || stopped.some(({ code }) => code === unknownUse.code);
  return {
    obstacles: [
      ...heldPartitions(held.filter(isNeeded), brokers, "Cannot change"),
      ...stopped.filter((obstacle) => !isUnrepaired(obstacle)),
      ...problemsThatApply([
        ["leaders-not-preferred", stillLed.length > 0, electionAdvice(stillLed)],
      ]),
      ...drainDoubts(scan, request, partitions),
      ...(needsEverySize ? guessed : []),
    ],
    warnings: [
      ...clusterWarnings(scan, brokers, plan),
      ...(drained.size > 0 ? quorumObstacles(scan, request.draining) : []),
      ...heldPartitions(spared, brokers, "Left as they are"),
      ...stopped.filter(isUnrepaired),
      ...(needsEverySize ? [] : guessed),
      ...(isSaid ? [] : [unknownUse]),
      ...problemsThatApply([
        [
          "failed-disk",
          unrestored.length > 0,
          `A disk that has failed held replicas of ${somePartitions(unrestored.map(({ name }) => name))}. This plan copies nothing between brokers; topo plan with no change asked, or topo repair, restores them.`,
        ],
        [
          "fewer-racks",
          plan.narrowed > 0,
          `${counted(plan.narrowed, "partition")} will end on fewer racks or data centres than now, or will depend on one data centre for writes, since too few remain.`,
        ],
        [
          "leaders-not-preferred",
          request.balance.includes("leaders") && misled.length > 0,
          electionAdvice(misled),
        ],
      ]),
    ],
  };
}

/** Signs that replicas may stay behind on a drained broker or rack, unseen by the plan. */
function drainDoubts(
  { cluster, gaps }: Scan,
  { drained, drainedDisks, retired, logDirs = [] }: ChangeRequest,
  partitions: readonly Partition[],
): Problem[] {
  if (drained.length === 0 && !drainedDisks.some((disk) => hasFailed(disk, logDirs))) return [];
  const logs = drained.flatMap(
    ({ name }) => logDirs.find(({ broker }) => `${broker}` === name)?.logs ?? [],
  );
  const unlisted = new Set(logs.map(({ partition }) => partition));
  if (unlisted.size > 0) for (const { name } of partitions) unlisted.delete(name);
  const unplaced = cluster.hosts.filter(
    (broker) => !broker.rack && broker.replicas > 0 && !drained.includes(broker),
  );
  return [
    ...gaps,
    ...problemsThatApply([
      [
        "unlisted-partitions",
        unlisted.size > 0,
        `\`logDirs\` shows that the drained brokers also hold ${somePartitions([...unlisted])} that the listing lacks. List all topics, the internal ones too.`,
      ],
      [
        "unknown-rack",
        retired.length > 0 && unplaced.length > 0,
        `The rack of broker ${someOf(namesOf(unplaced))} is unknown, so it may be one to drain. Start it and list the brokers again, or give \`drain\` broker ids.`,
      ],
    ]),
  ];
}

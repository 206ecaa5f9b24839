import type { MovePlan } from "@topo/placement";
import { counted, someOf } from "topo-internal";
import { noticesThatApply } from "../../audit/notices";
import type { Survey } from "../../audit/survey";
import { namesOf } from "../../cluster/member";
import type { Notice } from "../../report";
import type { Obstacle } from "../plan";
import type { Brokers } from "./brokers";
import { heldByReason } from "./holds";
import type { Partition } from "./partitions";
import type { Request } from "./request";
import type { Sizes } from "./sizes";

function somePartitions(names: readonly { name: string }[]): string {
  const shown = names.map(({ name }) => name);
  return `${counted(names.length, "partition")} (${someOf(shown)})`;
}

/** One notice for each reason why some of the partitions are on hold. */
export function holdNotices(partitions: readonly Partition[], lead: string): Obstacle[] {
  return heldByReason(partitions).map(({ code, reason, partitions }) => ({
    code,
    message: `${lead}: ${somePartitions(partitions)}. ${reason}`,
    blocks: partitions.length,
    files: [...new Set(partitions.map(({ topic }) => topic))],
  }));
}

/** In Kafka's words, and without the partitions on hold, which have notices of their own. */
export function engineObstacles({ obstacles }: MovePlan): MovePlan["obstacles"] {
  return obstacles
    .filter(({ code }) => code !== "fixed")
    .map((each) => ({ ...each, message: each.message.replaceAll("replica set", "partition") }));
}

/** What a plan and a repair both say of the brokers and of the listing. */
export function clusterWarnings(
  { gaps }: Survey,
  { unusable, hasRacks }: Brokers,
  plan: MovePlan,
): Notice[] {
  const idle = [...unusable].map(([name, fault]) => `${name} (${fault})`);
  return [
    ...gaps,
    ...noticesThatApply([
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
export function changeNotices(
  survey: Survey,
  request: Request,
  brokers: Brokers,
  partitions: readonly Partition[],
  plan: MovePlan,
  sizes: Sizes | undefined,
): { obstacles: Obstacle[]; warnings: Notice[] } {
  const drained = new Set(namesOf(request.drained));
  const isNeeded = ({ replicas, hold }: Partition) =>
    replicas.some((name) => drained.has(name)) ||
    (hold !== "excluded" && replicas.length !== (request.replication ?? replicas.length));
  const held = partitions.filter(({ hold }) => hold !== undefined);
  const spared = held.filter((partition) => partition.hold !== "excluded" && !isNeeded(partition));
  const guessed = noticesThatApply([
    [
      "unknown-sizes",
      Boolean(sizes?.guessed.length),
      `\`logDirs\` lacks ${somePartitions(sizes?.guessed ?? [])}. Each is taken to be as large as the largest of its topic, or empty. Export the log directories again.`,
    ],
  ]);
  const needsEverySize = request.capacity !== undefined;
  const misled = partitions.filter(({ leader, replicas, hold }) => !hold && leader !== replicas[0]);
  return {
    obstacles: [
      ...holdNotices(held.filter(isNeeded), "Cannot change"),
      ...engineObstacles(plan).map(({ code, message, count, hosts }) => ({
        code,
        message,
        blocks: count,
        hosts,
      })),
      ...drainDoubts(survey, request, sizes),
      ...(needsEverySize ? guessed : []),
    ],
    warnings: [
      ...clusterWarnings(survey, brokers, plan),
      ...holdNotices(spared, "Left as they are"),
      ...(needsEverySize ? [] : guessed),
      ...noticesThatApply([
        [
          "fewer-racks",
          plan.narrowed > 0,
          `${counted(plan.narrowed, "partition")} will end on fewer racks than now, since too few racks remain.`,
        ],
        [
          "leaders-not-preferred",
          request.balance.includes("leaders") && misled.length > 0,
          `The plan counts preferred leaders, but another replica now leads ${somePartitions(misled)}. Afterwards, run: kafka-leader-election.sh --election-type preferred --all-topic-partitions`,
        ],
      ]),
    ],
  };
}

/** Signs that replicas may stay behind on a drained broker or rack, unseen by the plan. */
function drainDoubts(
  { fleet, gaps }: Survey,
  { drained, retired }: Request,
  sizes: Sizes | undefined,
): Notice[] {
  if (drained.length === 0) return [];
  const unlisted = drained.flatMap(({ name }) => sizes?.unlisted.get(name) ?? []);
  const names = [...new Set(unlisted.map(({ partition }) => partition))].map((name) => ({ name }));
  const unplaced = fleet.members.filter(
    (broker) => !broker.rack && broker.replicas > 0 && !drained.includes(broker),
  );
  return [
    ...gaps,
    ...noticesThatApply([
      [
        "unlisted-partitions",
        names.length > 0,
        `\`logDirs\` shows that the drained brokers also hold ${somePartitions(names)} that the listing lacks. List all topics, the internal ones too.`,
      ],
      [
        "unknown-rack",
        retired.size > 0 && unplaced.length > 0,
        `The rack of broker ${someOf(namesOf(unplaced))} is unknown, so it may be one to drain. Start it and list the brokers again, or give \`drain\` broker ids.`,
      ],
    ]),
  ];
}

import { byteSize, counted, sum } from "topo-internal";
import { noticesThatApply, someHosts } from "../../audit/notices";
import type { Survey } from "../../audit/survey";
import { scopeWarning } from "../../audit/warnings";
import { inTreeOrder, type Member, namesOf } from "../../cluster/member";
import { Selection } from "../../cluster/selection";
import { loadChanges } from "../loads";
import type { Planner } from "../planner";
import { warningsFor } from "./deployment";
import { DrainedBlocks, isLeaving } from "./drained-blocks";
import { onDisk } from "./name-node";
import type { HdfsOptions, HdfsPlan } from "./plan";
import { isSpaceKnown, loadWith } from "./space";
import { stagesOf } from "./stages";

/** A host with less room than this share of its capacity is as good as full. */
const NEARLY_FULL = 0.05;
/** A report and a listing are never quite of one moment. Differences below this are not mentioned. */
const NOTABLE_BYTES = 2 ** 30;

const racksOf = (hosts: readonly Member[]) => new Set(hosts.flatMap(({ rack }) => rack ?? [])).size;

/** Can the other hosts take what the drained ones hold? */
export function decommission(survey: Survey, options: HdfsOptions): Planner<HdfsPlan> {
  const { fleet, gaps } = survey;
  const selection = new Selection(fleet, options.drain ?? []);
  const drained = inTreeOrder(selection.hosts());
  // A host that only the table names may be dead, or no DataNode at all.
  const live = survey.targets.filter(({ state }) => state === "live");
  const targets = live.filter((host) => !selection.has(host));
  const blocks = new DrainedBlocks(survey, drained, targets);
  const { nameNode } = blocks;

  function finish(): HdfsPlan {
    const spaceJudged = targets.length > 0 && isSpaceKnown(targets);
    // Snapshots and other name services have replicas that the report counts and the listing lacks.
    const unlisted = sum(
      drained
        .filter((host) => host.state !== "dead" && host.state !== "decommissioned")
        .map(({ status, bytes }) => Math.max(0, (status?.used ?? 0) - onDisk(bytes))),
    );
    const roomOn = (host: Member) => Math.max(0, nameNode.roomOn(host));
    const room = sum(targets.map(roomOn));
    const unlistedOn = (host: Member) =>
      spaceJudged && room > 0 ? (unlisted * roomOn(host)) / room : 0;
    const filled = targets.filter(
      (host) =>
        nameNode.received[host.id]!.bytes > 0 &&
        roomOn(host) - unlistedOn(host) < NEARLY_FULL * (host.status?.capacity ?? 0),
    );
    const unplaced = fleet.members.filter(
      (host) => !host.rack && host.replicas > 0 && !selection.has(host),
    );
    const holdups = blocks.holdups.list();
    const obstacles = [
      ...holdups.filter(({ code }) => code !== "open-blocks"),
      ...gaps,
      ...scopeWarning(survey),
      ...noticesThatApply([
        [
          "unlisted-data",
          spaceJudged && unlisted > room && !holdups.some(({ code }) => code === "no-room"),
          `The report shows ${byteSize(unlisted)} more on these hosts than the listing does, and only ${byteSize(room)} would be left for it. Add hosts, or delete data.`,
        ],
        [
          "unplaced-hosts",
          selection.hasDomain && unplaced.length > 0,
          `Hosts of unknown rack may stand in the racks to drain: ${someHosts(unplaced)}. ${survey.system.advice.racks}`,
        ],
      ]),
    ];

    const work = [...blocks.work].map(([{ name, id }, load]) => ({
      name,
      ...load,
      sent: nameNode.sent[id]!,
    }));
    const busiest = targets.reduce(
      (most, { id }) => Math.max(most, nameNode.received[id]!.bytes, nameNode.sent[id]!),
      0,
    );
    const busiestShare = busiest / (sum(work.map(({ bytes }) => bytes)) || 1);
    const stages = stagesOf(work, { staying: targets.length, busiestShare }, options);
    const total = (field: "replicas" | "bytes" | "seconds") =>
      sum(stages.map((stage) => stage[field] ?? 0));
    const warnings = [
      ...warningsFor(survey, options, true).filter(
        ({ code }) => !gaps.some((gap) => gap.code === code),
      ),
      ...holdups.filter(({ code }) => code === "open-blocks"),
      ...noticesThatApply([
        [
          "unlisted-data",
          unlisted > NOTABLE_BYTES,
          `The report shows ${byteSize(unlisted)} more on these hosts than the listing does. That is copied too, and was checked only against the total free space. List with -includeSnapshots, and give a listing of every name service.`,
        ],
        [
          "backlog",
          blocks.backlog > 0,
          `The NameNode also has ${byteSize(blocks.backlog)} to copy for other under-replicated blocks. The space for that is counted.`,
        ],
        [
          "fills-hosts",
          obstacles.length === 0 && filled.length > 0,
          `The NameNode picks targets at random, and would fill ${counted(filled.length, "host")} to over 95%: ${someHosts(filled)}. With so little to spare, the decommission may stall.`,
        ],
        [
          "empties-rack",
          racksOf(targets) < racksOf(live) &&
            survey.tallies.count(({ striped, target }) => striped && target > racksOf(targets))
              .blocks > 0,
          "Older NameNodes still count a rack whose hosts are all being decommissioned, and then wait for ever to put a part of each erasure-coded group there. Hadoop 3.3.6 does not. On an older release, stop the rack's last host instead of decommissioning it.",
        ],
      ]),
    ];
    return {
      system: "hdfs",
      feasible: obstacles.length === 0,
      replicas: total("replicas"),
      bytes: total("bytes"),
      lowerBound: sum(work.map(({ replicas }) => replicas)),
      seconds: options.throttle && total("seconds"),
      spaceJudged,
      obstacles,
      drained: namesOf(drained),
      excluded: namesOf(fleet.members.filter((host) => isLeaving(host) && !selection.has(host))),
      stages,
      ...loadChanges(survey, (host) => {
        const { replicas, bytes } = nameNode.received[host.id]!;
        const gain = { replicas, bytes: bytes + (isTarget.has(host) ? unlistedOn(host) : 0) };
        const isGone = selection.has(host) || isLeaving(host);
        return {
          before: loadWith(host),
          after: isGone ? { replicas: 0, bytes: 0 } : loadWith(host, gain),
        };
      }),
      warnings,
    };
  }

  const isTarget = new Set(targets);
  return { file: (name) => blocks.file(name), block: (block) => blocks.block(block), finish };
}

import { byteSize, counted, sum } from "topo-internal";
import { noticesThatApply, someHosts } from "../../audit/notices";
import type { Survey } from "../../audit/survey";
import { scopeWarning } from "../../audit/warnings";
import { inTreeOrder, isRetiring, type Member, namesOf } from "../../cluster/member";
import { Selection } from "../../cluster/selection";
import type { Block, FileName } from "../../listing/block";
import type { Notice } from "../../report";
import { loadChanges } from "../loads";
import type { Load, Obstacle } from "../plan";
import type { Planner } from "../planner";
import { warningsFor } from "./deployment";
import { DrainedBlocks } from "./drained-blocks";
import { onDisk } from "./name-node";
import type { DecommissionStage, HdfsOptions, HdfsPlan } from "./plan";
import { isSpaceKnown, loadWith } from "./space";
import { stagesOf } from "./stages";

/** A host with less room than this share of its capacity is as good as full. */
const NEARLY_FULL = 0.05;
/**
 * A report and a listing are taken at slightly different times, so a smaller difference is ignored.
 */
const NOTABLE_BYTES = 2 ** 30;

const racksOf = (hosts: readonly Member[]) => new Set(hosts.flatMap(({ rack }) => rack ?? [])).size;

/** Snapshots and other name services have replicas that the report counts and the listing lacks. */
function unlistedOn({ state, status, bytes }: Member): number {
  if (state === "dead" || state === "decommissioned") return 0;
  return Math.max(0, (status?.used ?? 0) - onDisk(bytes));
}

/** Can the other hosts take what the drained ones hold? */
export class Decommission implements Planner<HdfsPlan> {
  readonly #survey: Survey;
  readonly #options: HdfsOptions;
  readonly #selection: Selection;
  readonly #drained: readonly Member[];
  readonly #targets: readonly Member[];
  readonly #blocks: DrainedBlocks;
  readonly #unlisted: number;

  constructor(survey: Survey, options: HdfsOptions) {
    this.#survey = survey;
    this.#options = options;
    this.#selection = new Selection(survey.fleet, options.drain ?? []);
    this.#drained = inTreeOrder(this.#selection.hosts());
    // A host that is only in the table may be dead, or not a DataNode at all.
    this.#targets = survey.targets.filter(
      (host) => host.state === "live" && !this.#selection.has(host),
    );
    this.#blocks = new DrainedBlocks(survey, this.#drained, this.#targets);
    this.#unlisted = sum(this.#drained.map(unlistedOn));
  }

  file(name: FileName): void {
    this.#blocks.file(name);
  }

  block(block: Block): void {
    this.#blocks.block(block);
  }

  finish(): HdfsPlan {
    const { nameNode, work } = this.#blocks;
    const rooms = new Map(this.#targets.map((host) => [host, Math.max(0, nameNode.roomOn(host))]));
    const room = sum(rooms.values());
    const spaceJudged = isSpaceKnown(this.#targets);
    // What the listing lacks goes wherever room is left.
    const taken = spaceJudged && room > 0 ? this.#unlisted / room : 0;
    const isGone = (host: Member) => this.#selection.has(host) || isRetiring(host);
    const after = (host: Member): Load => {
      const { replicas, bytes } = nameNode.received[host.id]!;
      const unlisted = taken && taken * (rooms.get(host) ?? 0);
      return isGone(host)
        ? { replicas: 0, bytes: 0 }
        : loadWith(host, { replicas, bytes: bytes + unlisted });
    };
    const filled = this.#targets.filter(
      (host) =>
        nameNode.received[host.id]!.bytes > 0 &&
        rooms.get(host)! * (1 - taken) < NEARLY_FULL * (host.status?.capacity ?? 0),
    );
    const obstacles = this.#obstacles(room);
    const stages = this.#stages();
    const total = (field: "replicas" | "bytes" | "seconds") =>
      sum(stages.map((stage) => stage[field] ?? 0));
    return {
      system: "hdfs",
      feasible: obstacles.length === 0,
      replicas: total("replicas"),
      bytes: total("bytes"),
      lowerBound: sum([...work.values()].map(({ replicas }) => replicas)),
      seconds: this.#options.throttle && total("seconds"),
      spaceJudged,
      obstacles,
      drained: namesOf(this.#drained),
      excluded: namesOf(
        this.#survey.fleet.inOrder.filter((host) => isRetiring(host) && !work.has(host)),
      ),
      stages,
      ...loadChanges(this.#survey, (host) => ({ before: loadWith(host), after: after(host) })),
      warnings: this.#warnings(obstacles, filled),
    };
  }

  #stages(): DecommissionStage[] {
    const { received, sent } = this.#blocks.nameNode;
    const work = [...this.#blocks.work].map(([{ name, id }, load]) => ({
      name,
      ...load,
      sent: sent[id]!,
    }));
    const busiest = this.#targets.reduce(
      (most, { id }) => Math.max(most, received[id]!.bytes, sent[id]!),
      0,
    );
    const busiestShare = busiest / (sum(work.map(({ bytes }) => bytes)) || 1);
    return stagesOf(work, { staying: this.#targets.length, busiestShare }, this.#options);
  }

  #obstacles(room: number): Obstacle[] {
    const { fleet, gaps, system } = this.#survey;
    const holdups = this.#blocks.holdups.list().filter(({ code }) => code !== "open-blocks");
    const unplaced = fleet.inOrder.filter(
      (host) => !host.rack && host.replicas > 0 && !this.#selection.has(host),
    );
    return [
      ...holdups,
      ...gaps,
      ...scopeWarning(this.#survey),
      ...noticesThatApply([
        [
          "unlisted-data",
          this.#unlisted > room && holdups.length === 0,
          `The report shows ${byteSize(this.#unlisted)} more on these hosts than the listing does, and there would be room for only ${byteSize(room)} of it. Add hosts, or delete data.`,
        ],
        [
          "unplaced-hosts",
          this.#selection.hasDomain && unplaced.length > 0,
          `Hosts with an unknown rack may be in the racks to drain: ${someHosts(unplaced)}. ${system.advice.racks}`,
        ],
      ]),
    ];
  }

  #warnings(obstacles: readonly Obstacle[], filled: readonly Member[]): Notice[] {
    const { fleet, tallies } = this.#survey;
    const { holdups, backlog } = this.#blocks;
    const isObstacle = ({ code }: Notice) => obstacles.some((obstacle) => obstacle.code === code);
    const unseen = fleet.inOrder.filter(
      (host) => host.state === "unlisted" && !this.#selection.has(host),
    );
    const racks = racksOf(this.#targets);
    const wideGroups = tallies.count(({ striped, target }) => striped && target > racks).blocks;
    return [
      ...warningsFor(this.#survey, this.#options, true),
      ...holdups.list(),
      ...noticesThatApply([
        [
          "uncounted-hosts",
          unseen.length > 0,
          `The table has ${counted(unseen.length, "host")} that no other input shows: ${someHosts(unseen)}. Such a host gets no replicas in this plan until \`status\` shows it as a live DataNode.`,
        ],
        [
          "unlisted-data",
          this.#unlisted > NOTABLE_BYTES,
          `The report shows ${byteSize(this.#unlisted)} more on these hosts than the listing does. That is copied too, and was checked only against the total free space. It may belong to snapshots, or to a name service whose listing was not given.`,
        ],
        [
          "backlog",
          backlog > 0,
          `The NameNode also has ${byteSize(backlog)} to copy for other under-replicated blocks. The racks' figures include that.`,
        ],
        [
          "fills-hosts",
          obstacles.length === 0 && filled.length > 0,
          `The NameNode picks targets at random, and would fill ${counted(filled.length, "host")} to over 95%: ${someHosts(filled)}. With so little to spare, the decommission may stall.`,
        ],
        [
          "empties-rack",
          wideGroups > 0 && racks < racksOf([...this.#targets, ...this.#drained]),
          "This empties a rack. Older NameNodes go on counting it, and wait for ever to put a part of each erasure-coded group there. Hadoop 3.3.6 and 3.5.0 do not. Check that your release has the fix HDFS-16456.",
        ],
      ]),
    ].filter((warning) => !isObstacle(warning));
  }
}

import { counted, groupBy, grouped, someOf } from "topo-internal";
import { caveatOf, coverage } from "../model/except";
import { hasId, inNameOrder, isRunning, someHosts } from "../model/host";
import { total } from "../model/listing";
import { type Problem, problemsThatApply } from "../model/problem";
import { Selection } from "../model/selection";
import type { Source } from "../model/system";
import { someBlocks } from "../scan/doubts";
import type { ScanOptions } from "../scan/options";
import { scanCluster } from "../scan/scan";
import { unusedExceptions } from "../scan/warnings";
import { blockedAmong, isOpenFileGap } from "./obstacles";
import type { BatchOptions, RestartReport } from "./plan";
import { keepQuorums } from "./quorums";
import { EFFORT, type Schedule, Scheduler } from "./schedule";
import { type StopScan, Stops } from "./stops";

/** Up to this share of the blocks, or this many, are "a few". More are how the cluster places them. */
const FEW = { share: 0.05, blocks: 10 };

function costlyBlocks(scan: StopScan, schedule: Schedule): Problem[] {
  const { watcher, listings, system, tallies, rules } = scan;
  const { blocks, example } = watcher.crowded;
  const { batches, ifWellPlaced } = schedule;
  const isFew = blocks <= Math.max(FEW.blocks, FEW.share * total(listings, "blocks"));
  if (!example || !isFew || !schedule.knowsCrowdedBlocks) return [];
  if (batches.length <= ifWellPlaced) return [];
  // The policy itself may put that many replicas in a rack, and then a repair would not help.
  if (tallies.count((layout) => rules.leastMoves(layout) > 0).blocks < blocks) return [];
  const [has, them] = blocks === 1 ? ["has", "it"] : ["have", "them"];
  const message = `${someBlocks(system, { blocks, examples: [example] })} ${has} too many replicas in one rack. Without ${them}, a restart rack by rack would take ${counted(ifWellPlaced, "batch", "batches")} instead of ${grouped(batches.length)}. Run topo repair first.`;
  return [{ code: "costly-blocks", message, blocks, examples: [example] }];
}

function promiseOf({ system, listings, watcher }: StopScan): string {
  const { keep = 1 } = watcher.options;
  const { block } = system.words;
  const keeps = [
    keep > 1 ? `keeps ${keep} live replicas` : "stays readable",
    ...(system.words.quorum ? [`keeps its ${system.words.quorum}`] : []),
  ];
  const scope = system.scope(listings);
  return `While one batch is down, every ${block} ${coverage(scope, watcher.options)} ${keeps.join(" and ")}${caveatOf(scope)}. That is true as of the listing, so take a new one before each batch, and name the finished hosts in \`done\`.`;
}

function warningsOf(scan: StopScan, done: Selection): Problem[] {
  const { cluster, system, gaps, tallies, watcher } = scan;
  const { block, host } = system.words;
  const down = cluster.inOrder.filter((one) => !isRunning(one) && one.state !== "unlisted");
  const missing = tallies.count((layout) => layout.missing).blocks;
  const unmatched = done.unmatched();
  return [
    ...scan.scopeWarnings,
    ...unusedExceptions(scan),
    ...problemsThatApply([
      [
        "open-files-ignored",
        watcher.options.ignoreOpenFiles === true && gaps.some(isOpenFileGap),
        "The listing does not show where the open files are, so a batch may stop every replica of one.",
      ],
      [
        "missing-blocks",
        missing > 0,
        `The batches take no account of ${counted(missing, block)} that cannot be read even now. See topo audit.`,
      ],
      [
        "hosts-down",
        down.length > 0,
        `Left out as down or in maintenance: ${counted(down.length, host)}, ${someHosts(down)}.`,
      ],
      [
        "unknown-host",
        unmatched.length > 0,
        `Named in \`done\`, but no ${host} of the listing: ${someOf(unmatched)}.`,
      ],
    ]),
  ];
}

export async function restart(
  source: Source,
  options: ScanOptions & BatchOptions,
): Promise<RestartReport> {
  let scheduler!: Scheduler;
  const scan = await scanCluster(
    source,
    options,
    (cluster, position) => {
      const mayStop = (unit: number) => !stops.blocked.has(unit);
      scheduler = new Scheduler(EFFORT, () =>
        stops.units.of(inNameOrder(cluster.hosts)).filter(mayStop),
      );
      const stops: Stops = new Stops(cluster, position, options, scheduler);
      return stops;
    },
    options,
  );
  const { cluster, system } = scan;
  const { units } = scan.watcher;
  const done = new Selection(cluster, options.done ?? []);
  const running = cluster.inOrder.filter(isRunning);
  const waiting = running.filter((host) => !done.has(host));
  const { blocked, obstacles } = blockedAmong(scan, waiting);
  const quorums = keepQuorums(scan, scheduler);
  const stays = new Set(blocked);
  const isFree = (unit: number) => !stays.has(units.nameOf(unit));
  // The search goes by name and not by rack, so that a table cannot change what it finds.
  const schedule = scheduler.schedule(units.of(inNameOrder(waiting)).filter(isFree), options);
  const ranks = new Map(units.of(waiting).map((unit, rank) => [unit, rank]));
  const inOrder = (a: number, b: number) => ranks.get(a)! - ranks.get(b)!;
  return {
    batches: schedule.batches
      // The active server stops apart from its batch, which may hold its standby.
      .flatMap((batch) => [...groupBy(batch, quorums.isLast).values()])
      .map((batch) => batch.toSorted(inOrder))
      .sort((a, b) => inOrder(a[0]!, b[0]!))
      .sort((a, b) => Number(a.some(quorums.isLast)) - Number(b.some(quorums.isLast)))
      .map((batch) => batch.map(units.nameOf)),
    lowerBound: schedule.lowerBound,
    blocked,
    obstacles,
    // A quorum may need more batches than any repair would save.
    advice: quorums.hasVoters ? [] : costlyBlocks(scan, schedule),
    done: units.of(running.filter((host) => done.has(host))).map(units.nameOf),
    promise: promiseOf(scan),
    warnings: [...warningsOf(scan, done), ...quorums.warnings],
    words: system.words,
    hasHostIds: cluster.hosts.some(hasId),
    hosts: units.of(running).map((unit) => {
      const { hostname, rack } = cluster.hosts[unit]!;
      return { name: units.nameOf(unit), hostname, rack: rack?.path, ...quorums.rolesOf(unit) };
    }),
  };
}

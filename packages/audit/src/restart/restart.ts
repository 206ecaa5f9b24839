import { counted, someOf } from "topo-internal";
import { noticesThatApply, someHosts } from "../audit/notices";
import { checkOptions } from "../audit/options";
import { survey } from "../audit/survey";
import { scopeWarning } from "../audit/warnings";
import { isRunning } from "../cluster/member";
import { Selection } from "../cluster/selection";
import type { Listing } from "../listing/read";
import type { Notice } from "../report";
import { isOpenFileGap, type Planned, restartPlanOf } from "./batches";
import type { BatchOptions, RestartOptions, RestartReport } from "./plan";
import { RestartPlanner } from "./planner";
import { EFFORT } from "./schedule";

const OPTIONS: readonly (keyof BatchOptions)[] = [
  "maxHosts",
  "keep",
  "done",
  "byRack",
  "machines",
  "ignoreSingleReplica",
  "ignoreOpenFiles",
];

function promiseOf({ system, listings, watcher }: Planned): string {
  const { keep = 1, ignoreSingleReplica } = watcher.options;
  const { block } = system.words;
  const keeps = [
    keep > 1 ? `keeps ${keep} live replicas` : "stays readable",
    ...(system.hasLeaders ? ["keeps its min.insync.replicas"] : []),
  ];
  const except = ignoreSingleReplica ? ", except those with one replica" : "";
  return `While one batch is down, every ${block} ${system.scope(listings).description} ${keeps.join(" and ")}${except}. That is true as of the listing, so take a new one before each batch, and name the finished hosts in \`done\`.`;
}

function warningsOf(found: Planned, done: Selection): Notice[] {
  const { fleet, system, gaps, tallies, watcher } = found;
  const { block, host } = system.words;
  const down = fleet.inOrder.filter((one) => !isRunning(one) && one.state !== "unlisted");
  const missing = tallies.count((shape) => shape.missing).blocks;
  const unmatched = done.unmatched();
  return [
    ...scopeWarning(found),
    ...noticesThatApply([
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

/**
 * Splits a cluster's hosts into batches that may be down together, one batch at a time. It reads
 * the listings once. The batches hold however the unknowns turn out, and need no racks.
 */
export async function planRestart(
  listings: readonly Listing[],
  options: RestartOptions = {},
): Promise<RestartReport> {
  checkOptions(options, OPTIONS);
  const found = await survey(
    listings,
    options,
    (fleet, position) => new RestartPlanner(fleet, position, options, EFFORT.restart),
  );
  const { fleet, system, watcher } = found;
  const done = new Selection(fleet, options.done ?? []);
  const plan = restartPlanOf(found, (host) => done.has(host));
  const { units } = watcher;
  const running = fleet.inOrder.filter(isRunning);
  return {
    ...plan,
    done: units.of(running.filter((host) => done.has(host))).map(units.nameOf),
    promise: promiseOf(found),
    warnings: warningsOf(found, done),
    words: system.words,
    hosts: units.of(running).map((unit) => {
      const { hostname, rack } = fleet.members[unit]!;
      return { name: units.nameOf(unit), hostname, rack: rack?.path };
    }),
  };
}

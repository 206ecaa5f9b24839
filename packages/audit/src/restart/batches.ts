import { counted, grouped, someOf } from "topo-internal";
import { someBlocks, total } from "../audit/notices";
import type { Survey } from "../audit/survey";
import { inNameOrder, isRunning, type Member } from "../cluster/member";
import type { Notice, RestartObstacle, RestartPlan } from "../report";
import type { RestartPlanner } from "./planner";
import type { Schedule } from "./schedule";

const OPEN_FILE_GAPS = ["unlisted-open-files", "unlisted-open-blocks"];
/** Up to this share of the blocks, or this many, are "a few". More are how the cluster places them. */
const FEW = { share: 0.05, blocks: 10 };

export type Planned = Survey & { readonly watcher: RestartPlanner };

export const isOpenFileGap = ({ code }: Notice) => OPEN_FILE_GAPS.includes(code);

/** Blocks that the listing leaves out may be on any host, so no host is safe to stop. */
function gapObstacles({ gaps, system, watcher }: Planned, hosts: string[]): RestartObstacle[] {
  return gaps
    .filter((gap) => hosts.length > 0 && !(watcher.options.ignoreOpenFiles && isOpenFileGap(gap)))
    .map((gap) => {
      const orElse = isOpenFileGap(gap)
        ? " Or accept the risk to open files: topo restart takes `ignoreOpenFiles`."
        : "";
      const message = `No ${system.words.host} is known to be safe to stop. ${gap.message}${orElse}`;
      return { code: gap.code, message, hosts, byHost: [] };
    });
}

function namelessObstacles({ system }: Planned, hosts: string[]): RestartObstacle[] {
  if (hosts.length === 0) return [];
  const message = `No host name or address is known for ${counted(hosts.length, system.words.host)} (${someOf(hosts)}). Add \`brokers\`, saved while every broker is up.`;
  return [{ code: "no-host-name", message, hosts, byHost: [] }];
}

function costlyBlocks(found: Planned, schedule: Schedule): Notice[] {
  const { watcher, listings, system, tallies, rules } = found;
  const { blocks, example } = watcher.crowded;
  const { batches, ifWellPlaced } = schedule;
  const isFew = blocks <= Math.max(FEW.blocks, FEW.share * total(listings, "blocks"));
  if (!example || !isFew || !watcher.scheduler.knowsCrowdedBlocks) return [];
  if (batches.length <= ifWellPlaced) return [];
  // The policy itself may put that many replicas in a rack, and then a repair would not help.
  if (tallies.count((shape) => rules.leastMoves(shape) > 0).blocks < blocks) return [];
  const [has, them] = blocks === 1 ? ["has", "it"] : ["have", "them"];
  const message = `${someBlocks(system, { blocks, examples: [example] })} ${has} too many replicas in one rack. Without ${them}, a restart rack by rack would take ${counted(ifWellPlaced, "batch", "batches")} instead of ${grouped(batches.length)}. Run topo repair first.`;
  return [{ code: "costly-blocks", message, blocks, examples: [example] }];
}

/** The batches for the running hosts that are not done yet. */
export function restartPlanOf(
  found: Planned,
  isDone: (host: Member) => boolean = () => false,
): RestartPlan {
  const { fleet, system, watcher } = found;
  const { units, blockers, scheduler, options } = watcher;
  const { nameOf } = units;
  watcher.learnHosts();
  const members = fleet.inOrder.filter((host) => isRunning(host) && !isDone(host));
  const waiting = units.of(members);
  const gaps = gapObstacles(found, waiting.map(nameOf));
  const isFree = (unit: number) => gaps.length === 0 && !blockers.has(unit) && units.hasName(unit);
  // The search goes by name and not by rack, so that a table cannot change what it finds.
  const schedule = scheduler.schedule(units.of(inNameOrder(members)).filter(isFree), {
    maxHosts: options.maxHosts ?? Infinity,
    byRack: options.byRack === true,
  });
  const ranks = new Map(waiting.map((unit, rank) => [unit, rank]));
  const inOrder = (a: number, b: number) => ranks.get(a)! - ranks.get(b)!;
  return {
    batches: schedule.batches
      .map((batch) => batch.toSorted(inOrder))
      .sort((a, b) => inOrder(a[0]!, b[0]!))
      .map((batch) => batch.map(nameOf)),
    lowerBound: schedule.lowerBound,
    blocked: waiting.filter((unit) => !isFree(unit)).map(nameOf),
    obstacles: [
      ...gaps,
      ...blockers.obstacles(waiting, units, system),
      ...namelessObstacles(found, waiting.filter((unit) => !units.hasName(unit)).map(nameOf)),
    ],
    advice: costlyBlocks(found, schedule),
  };
}

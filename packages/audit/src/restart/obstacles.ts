import { counted, someOf } from "topo-internal";
import type { Host } from "../model/host";
import { type Problem, stopProblem } from "../model/problem";
import type { BlockedHosts, RestartObstacle } from "../model/report";
import type { System } from "../model/system";
import { heldByQuorums } from "./quorums";
import type { StopScan } from "./stops";

const OPEN_FILE_GAPS = ["unlisted-open-files", "unlisted-open-blocks"];

export const isOpenFileGap = ({ code }: Problem) => OPEN_FILE_GAPS.includes(code);

/** For each cause: the reason, worded to follow "It" or "Each", and the remedy. */
function wordingOf({ words: { block, file }, wording }: System) {
  return {
    "single-replica": [
      `holds a ${block} whose replication factor is 1`,
      `Raise the ${file}'s replication, or accept the outage with \`ignoreSingleReplica\`.`,
    ],
    "too-few-replicas": [
      `holds a ${block} that has no live replica to spare now`,
      `Wait until the ${block} is fully replicated on hosts that are in service, then take a new listing.`,
    ],
    "keep-too-high": [
      `holds a ${block} whose replication factor is too low for \`keep\``,
      `Raise the ${file}'s replication, or lower \`keep\`.`,
    ],
    "shared-host": [
      `holds more of one ${block}'s replicas than it can spare`,
      "Move one of them to another machine.",
    ],
    ...wording?.stopObstacles,
  };
}

/** One obstacle for each cause that keeps any of these units running. */
function blockObstacles({ system, watcher }: StopScan, waiting: readonly number[]) {
  const { nameOf, labelOf } = watcher.units;
  const obstacles = watcher.obstacles.list((code, tally) => {
    const held = waiting.filter((unit) => tally.hosts.has(unit));
    const byHost = held.map((unit) => ({ name: nameOf(unit), ...tally.hosts.get(unit)! }));
    const [reason, remedy] = wordingOf(system)[code]!;
    const subject = `${counted(held.length, system.words.host)} cannot stop: ${someOf(held.map(labelOf))}.`;
    const example = byHost[0] && system.spell(byHost[0].example);
    const message = `${subject} ${held.length > 1 ? "Each" : "It"} ${reason}, such as ${example}. ${remedy}`;
    return stopProblem(code, message, { hosts: held.map(nameOf), byHost });
  });
  return obstacles.filter(({ hosts }) => hosts.length > 0);
}

/** Blocks that the listing leaves out may be on any host, so no host is safe to stop. */
function gapObstacles({ gaps, system, watcher }: StopScan, hosts: string[]): RestartObstacle[] {
  return gaps
    .filter((gap) => hosts.length > 0 && !(watcher.options.ignoreOpenFiles && isOpenFileGap(gap)))
    .map((gap) => {
      const orElse = isOpenFileGap(gap)
        ? " Or accept the risk to open files: topo restart takes `ignoreOpenFiles`."
        : "";
      const message = `No ${system.words.host} is known to be safe to stop. ${gap.message}${orElse}`;
      return { code: gap.code, message, ...(gap.lasting && { lasting: true }), hosts, byHost: [] };
    });
}

function namelessObstacles({ system, cluster }: StopScan, hosts: string[]): RestartObstacle[] {
  if (hosts.length === 0) return [];
  const message = `No host name or address is known for ${counted(hosts.length, system.words.host)} (${someOf(hosts)}). ${cluster.advice.hostNames}`;
  return [stopProblem("no-host-name", message, { hosts, byHost: [] })];
}

/** Those of some running hosts that cannot stop even alone, and why. */
export function blockedAmong(scan: StopScan, hosts: readonly Host[]): BlockedHosts {
  const { watcher } = scan;
  const { units } = watcher;
  watcher.learnHosts();
  const waiting = units.of(hosts);
  const obstacles = [
    ...gapObstacles(scan, waiting.map(units.nameOf)),
    ...blockObstacles(scan, waiting),
    ...namelessObstacles(scan, waiting.filter((unit) => !units.hasName(unit)).map(units.nameOf)),
    ...scan.unlistedOn(hosts).map((problem) => {
      const holders = hosts.filter(({ name }) => problem.hosts.includes(name));
      return { ...problem, hosts: units.of(holders).map(units.nameOf), byHost: [] };
    }),
    ...heldByQuorums(scan, hosts),
  ];
  const blocked = new Set(obstacles.flatMap(({ hosts }) => hosts));
  return { blocked: waiting.map(units.nameOf).filter((name) => blocked.has(name)), obstacles };
}

import type { Problem } from "@topo/audit";
import { counted, someOf } from "topo-internal";
import { fileOf } from "./hosts-file";
import { problem } from "./problems";
import { type Answer, hostsOf, isLeaving, nameNodesOf, numberIn, type Standing } from "./standing";

const TRACKED = "dfs.namenode.decommission.max.concurrent.tracked.nodes";
/** Milliseconds without headway that are no cause for concern, whatever the NameNode's pace. */
export const GRACE = 5000;

const isOnlyOpen = ({ node }: Standing) =>
  !!node.inOpenFiles && node.inOpenFiles === node.blocksLeft;

/** The NameNode's counts change only when its monitor runs, and the first run only starts the copy. */
export function patienceFor(standings: readonly Standing[]): number {
  if (standings.some(isOnlyOpen)) return GRACE;
  const intervals = nameNodesOf(standings).map((nameNode) =>
    numberIn(nameNode, "dfs.namenode.decommission.interval", 30),
  );
  return GRACE + 2000 * Math.max(0, ...intervals);
}

const filesOf = (standings: readonly Standing[]) =>
  someOf(
    nameNodesOf(standings).map((one) => `${one.name} (${fileOf(one).path || "no file is set"})`),
  );

export function notTaken(standings: readonly Standing[], hasEdited: boolean): Problem[] {
  if (standings.length === 0) return [];
  const cure = hasEdited
    ? "That is not the file that was edited, or a copy of it. Deliver it to each NameNode with `exec`."
    : "Change that file on each NameNode, and run hdfs dfsadmin -refreshNodes.";
  const message = `The change to ${hostsOf(standings)} has not reached ${filesOf(standings)}. ${cure}`;
  return [problem("not-taken", message)];
}

export function undone(standings: readonly Standing[]): Problem[] {
  if (standings.length === 0) return [];
  const message = `The change to ${hostsOf(standings)} was undone on ${filesOf(standings)}, where the state is now ${standings[0]!.node.adminState}. If a tool such as Puppet or Ambari owns that file, make the change there. Otherwise run this again.`;
  return [problem("undone", message)];
}

export function downHosts(standings: readonly Standing[], cure: string): Problem[] {
  const down = standings.filter(({ isUp }) => !isUp);
  return down.length > 0
    ? [problem("dead-host", `No heartbeat from ${hostsOf(down)}. ${cure}`)]
    : [];
}

/** Hosts in maintenance keep their places among the tracked, and so do dead ones (HDFS-16303). */
function trackingLimit(nameNode: Answer, uncounted: readonly Standing[]): Problem[] {
  const limit = numberIn(nameNode, TRACKED, 100);
  const tracked = nameNode.dataNodes.filter(
    (node) => isLeaving(node) || node.adminState === "In Maintenance",
  );
  if (limit === 0 || tracked.length <= limit) return [];
  const dead = tracked.filter((node) => isLeaving(node) && !node.isLive);
  const orElse =
    dead.length > 0
      ? ` Or start the dead hosts that hold places: ${someOf(dead.map(({ hostname }) => hostname))}.`
      : "";
  const message = `${nameNode.name} works on ${counted(limit, "host")} at a time, and ${tracked.length} are leaving or in maintenance, so it has not begun on ${hostsOf(uncounted)}. Raise ${TRACKED}.${orElse}`;
  return [problem("tracking-limit", message)];
}

/** What JMX alone tells of why these hosts, which are leaving, make no headway. */
export function causesOf(leaving: readonly Standing[]): Problem[] {
  const uncounted = leaving.filter(({ node }) => !node.blocksLeft);
  const causes = nameNodesOf(uncounted).flatMap((nameNode) => trackingLimit(nameNode, uncounted));
  const open = leaving.filter(isOnlyOpen);
  if (open.length > 0) {
    const message = `Files that are open for writing hold up ${hostsOf(open)}.`;
    causes.push(problem("open-blocks", message));
  }
  if (causes.length === 0 && leaving.every(({ nameNode }) => nameNode.state !== "active")) {
    const message = `Only a standby, ${leaving[0]!.nameNode.name}, has not finished with ${hostsOf(leaving)}. It hears late of files that were closed or deleted: run hdfs dfsadmin -rollEdits.`;
    causes.push(problem("standby-lags", message));
  }
  if (causes.length === 0 && uncounted.length === leaving.length) {
    const message = `The NameNode has yet to count the blocks of ${hostsOf(leaving)}. It may be busy with other hosts, or wait for a first block report; its log says which.`;
    causes.push(problem("no-headway", message));
  }
  return causes;
}

/** What fsck found, as causes. None ends the run, since the operator may mend it meanwhile. */
export function causesFound(leaving: readonly Standing[], found: readonly Problem[]): Problem[] {
  const withCode = (code: string) => found.find((one) => one.code === code);
  const causes: Problem[] = found
    .filter(({ code }) => !code.startsWith("open-"))
    .map(({ lasting: _, ...cause }) => cause);
  const { files } = withCode("open-files") ?? withCode("open-blocks") ?? {};
  if (files && leaving.some(({ node }) => node.inOpenFiles)) {
    const message = `Still open for writing: ${someOf(files, 10)}. Have the writer close each file. If it is gone, run: hdfs debug recoverLease -path FILE`;
    causes.push(problem("open-files", message, { files }));
  }
  const message = `No headway on ${hostsOf(leaving)}, though fsck shows nothing in the way. The NameNode tries a failed copy again after 5 minutes; its log names the blocks, under BlockStateChange.`;
  return causes.length > 0 ? causes : [problem("no-headway", message)];
}

/** The NameNode does not count a new block that is being written, and lets its only host go. */
export function withCure(obstacle: Problem): Problem {
  if (obstacle.code !== "data-loss") return obstacle;
  const { lasting: _, message, ...details } = obstacle;
  const cure =
    "If a file is open for writing, close it. The NameNode then copies it, while the hosts run.";
  return { ...details, message: `${message} ${cure}` };
}

import type { StoredHdfsPlan } from "@topo/audit";
import type { HdfsApplyOptions, HdfsApplyResult, HdfsProgress, HdfsStage } from "@topo/connect";
import { byteSize, counted, duration, printable, someOf, sum } from "topo-internal";
import type { Context } from "../context";

const BAR = 16;
const LOG_INTERVAL_MS = 30_000;
/** Of the hosts with most left to copy. */
const HOSTS_SHOWN = 10;

const FSCK_PURPOSES = {
  begin: "whether the stage can finish",
  stall: "what holds it up",
  stop: "whether the hosts may stop",
};

/** What is about to be done, from the plan as it stands. */
export function intent(
  { stages, maintenanceSeconds }: StoredHdfsPlan,
  hosts: readonly string[],
  { hostsFile, rollback }: HdfsApplyOptions,
): string[] {
  const subject = `${counted(hosts.length, "host")} (${someOf(hosts, 20)})`;
  const leave = maintenanceSeconds
    ? `put in maintenance for ${duration(maintenanceSeconds)}`
    : "decommissioned";
  const bytes = sum(stages.map((stage) => stage.bytes));
  const copy = bytes > 0 ? `About ${byteSize(bytes)} to copy.` : "Nothing to copy.";
  return [
    rollback ? `To be returned to service: ${subject}.` : `To be ${leave}: ${subject}. ${copy}`,
    hostsFile
      ? `topo will edit ${hostsFile.name}${hostsFile.deliver ? ", deliver it" : ""} and refresh each NameNode.`
      : "Without --hosts-file, topo changes nothing: it says what to change, and watches.",
  ];
}

function instructions({ hosts, state, until, form, nameNodes }: HdfsStage): string[] {
  const expiry = until ? ` and "maintenanceExpireTimeInMS": ${until}` : "";
  const edits = {
    plain: state === "NORMAL" ? "remove these hosts" : "add these lines",
    json:
      state === "NORMAL"
        ? 'remove the "adminState" of these hosts, or their whole entries if the file lists no host in service'
        : `give these hosts "adminState": "${state}"${expiry}`,
  };
  const places = nameNodes.map(({ host, path }) => `${path || "dfs.hosts.exclude"} on ${host}`);
  return [
    `In ${[...new Set(places)].join(" and ")}, ${edits[form]}:`,
    ...hosts.map(({ address, hostname }) => `  ${address}${hostname ? ` # ${hostname}` : ""}`),
    "Then run, for each name service: hdfs dfsadmin -refreshNodes",
  ];
}

function figures({
  blocks,
  bytes,
  rate,
  secondsLeft = 0,
}: HdfsProgress["hosts"][number] | HdfsProgress) {
  const pace = rate === undefined ? "" : `, ${byteSize(rate)}/s, ${duration(secondsLeft)} to go`;
  return `${counted(blocks, "block")} (${byteSize(bytes)}) left${pace}`;
}

function hostLines({ hosts }: HdfsProgress): string[] {
  const shown = hosts.toSorted((a, b) => b.bytes - a.bytes).slice(0, HOSTS_SHOWN);
  const more = hosts.length - shown.length;
  const lines = shown.map((host) => `  ${host.name}: ${figures(host)}`);
  return more > 0 ? [...lines, `  and ${counted(more, "more host")}`] : lines;
}

/** A bar on a terminal, and some lines now and then in a log. */
export function decommissionViews(context: Context, hostsFile: string | undefined) {
  let title = "";
  let [loggedAt, hasCount] = [Date.now(), false];
  return {
    onProblem: ({ message }) => context.warn(message),
    onFsck: (topic) => context.note(`Running fsck, to see ${FSCK_PURPOSES[topic]}.`),
    onStage(stage) {
      title = stage.state === "NORMAL" ? "Returning" : `Stage ${stage.stage} of ${stage.stages}`;
      context.note(
        `${title}: ${someOf(
          stage.hosts.map(({ label }) => label),
          20,
        )}`,
      );
      if (hostsFile || stage.nameNodes.length === 0) return;
      for (const line of instructions(stage)) context.note(line);
    },
    onProgress(progress) {
      const waiting =
        progress.share > 0
          ? "copied; waiting for every NameNode to agree"
          : "waiting for the NameNode's count";
      const total = progress.blocks > 0 ? figures(progress) : waiting;
      const bar = "#".repeat(Math.floor(BAR * progress.share)).padEnd(BAR, "-");
      context.progress(`[${bar}] ${total}`, ...hostLines(progress));
      // The first count is worth a line as soon as there is one.
      const isDue = Date.now() - loggedAt >= LOG_INTERVAL_MS || (progress.blocks > 0 && !hasCount);
      if (context.showsProgress || !isDue) return;
      for (const line of [`${title}: ${total}`, ...hostLines(progress)]) context.note(line);
      [loggedAt, hasCount] = [Date.now(), progress.blocks > 0];
    },
  } satisfies HdfsApplyOptions;
}

/** The verdict, and the steps that remain. */
export function lastWords(
  { change }: StoredHdfsPlan,
  { done, mayStop, until, warnings }: HdfsApplyResult,
  rollback: boolean,
): string[] {
  if (!done) {
    const next = `Run this again to go on${rollback ? "" : ", or with --rollback to undo it"}.`;
    return [
      "NOT DONE: it stopped short. Do not stop these hosts.",
      `The NameNodes keep what they have taken. ${next}`,
    ];
  }
  if (rollback && warnings.some(({ code }) => code === "other-change"))
    return ["Rolled back, but the hosts that had left service before this plan have not returned."];
  if (rollback) return ["Rolled back: every NameNode has the hosts in service."];
  const isMaintenance = change === "maintenance";
  const state = `Every NameNode has the hosts ${isMaintenance ? "in maintenance" : "decommissioned"}.`;
  if (mayStop.length === 0) return [`${state} Their machines must stay on.`];
  const hosts = printable(mayStop.join(", "));
  const steps = isMaintenance
    ? [
        `Have the DataNodes running again before ${until?.replace(/\.\d+Z/, "Z") ?? "the time in the hosts file"}, or the NameNode copies all their blocks.`,
        "Then end the maintenance: run the same command with --rollback.",
      ]
    : [
        "1. Stop their DataNodes, and keep them from starting again.",
        "2. Take them out of your table, and out of dfs.hosts with topo script --remove.",
        "3. Only then remove them from the exclude file, if there is one. Run hdfs dfsadmin -refreshNodes.",
      ];
  return [`${state} You may stop ${hosts}.`, ...steps];
}

import type { RestartOptions, RestartReport } from "@topo/audit";
import type { Restartable } from "@topo/connect";
import { counted } from "topo-internal";
import { durationOption, usageError } from "../arguments";
import { type ExitCode, section, type Values } from "../command";
import { confirm, yesOption } from "../confirm";
import type { Context } from "../context";
import { withFlags } from "../flags";
import { restartView } from "../views/restart";
import type { DoneFile } from "./done-file";

export const execOptions = section("Carrying it out, on a live cluster", {
  exec: {
    value: "COMMAND",
    help: "Restart each host with this shell command, which gets $TOPO_HOST",
  },
  ...yesOption,
  wait: { value: "DURATION", help: "The longest wait for one batch, and before it (default 30m)" },
  "each-server": { help: "The command stops one DataNode or broker, and not its whole machine" },
  "trust-exec": {
    help: "The command returns only when the host is back; seek no proof of a restart",
  },
});

type ExecValues = Values<typeof execOptions> & { readonly done?: string; readonly json?: boolean };

export function refuseMisfits(values: ExecValues, { isLive = false, isForTool = false }): void {
  const { exec, done } = values;
  if (exec === undefined) {
    const idle = Object.keys(execOptions).find((flag) => flag in values);
    if (idle) throw usageError(`--${idle} has no effect without --exec.`);
    return;
  }
  if (exec.trim() === "") throw usageError("Give --exec the command that restarts one host.");
  if (!isLive)
    throw usageError("--exec watches a live cluster. Give --namenode or --bootstrap-server.");
  if (isForTool) throw usageError("--exec runs the batches itself, so it prints text or json.");
  if (done === "-") throw usageError("--exec adds to --done, so it must be a file.");
}

/** Shows the plan, asks, and restarts the hosts. Only the outcome goes to standard output. */
export async function runRestart(
  context: Context,
  values: ExecValues,
  {
    cluster,
    plan,
    batching,
    done,
  }: { cluster: Restartable; plan: RestartReport; batching: RestartOptions; done: DoneFile },
): Promise<ExitCode> {
  const wait = durationOption("wait", values.wait, { bare: "m" });
  done.refuseIfSpent(plan.batches.length + plan.blocked.length === 0);
  // The promise tells people to take a new listing before each batch, which this does itself.
  for (const line of restartView(plan))
    if (line && line !== withFlags(plan.promise)) context.note(line);
  if (plan.batches.length + plan.blocked.length > 0) {
    await confirm(
      context,
      "Run the command for each host, as soon as it is safe to stop?",
      values.yes,
    );
  }
  // A file that cannot be written shows now, before anything is stopped.
  await done.save();
  const inFlight = new Set<string>();
  const signal = context.interruption(() => {
    if (inFlight.size > 0) context.error(unwatched(inFlight));
  });
  signal?.addEventListener("abort", () => {
    const when = inFlight.size > 0 ? ` when this batch is back: ${[...inFlight].join(" ")}` : "";
    context.note(`Stopping${when}. Ctrl-C again ends topo now, but no command.`);
  });
  const { rollingRestart, shellCommand } = await import("@topo/connect");
  const { cwd, env } = context;
  const onLine = (line: string) => context.note(line);
  const warn = ({ message }: Error) => context.warn(message);
  const onStart = (host: string, pid: number) => done.begin(host, pid).catch(warn);
  const run = shellCommand(values.exec!, { cwd, env, onLine, onStart });
  const result = await rollingRestart(cluster, {
    batching,
    restarted: done.restarted,
    exec(host, over) {
      inFlight.add(host.name);
      return run(host, over).catch((error) => {
        if (!over.aborted) inFlight.delete(host.name);
        throw error;
      });
    },
    onDone(host) {
      inFlight.delete(host.name);
      return done.add(host).then(done.save);
    },
    onNews: onLine,
    wait,
    trustExec: values["trust-exec"],
    signal,
  });
  const { complete, restarted, reason } = result;
  await done.save().catch(warn);
  if (complete) await done.finish().catch(warn);
  if (reason) context.error(reason);
  if (inFlight.size > 0) context.error(unwatched(inFlight));
  const work = `Restarted ${counted(restarted.flat().length, plan.words.host)} in ${counted(restarted.length, "batch", "batches")}.`;
  if (values.json) await context.printJson({ ...result, reason: reason && withFlags(reason) });
  else
    await context.print([`${work} ${complete ? "None is left." : "The restart is not finished."}`]);
  return complete ? 0 : 1;
}

const unwatched = (hosts: ReadonlySet<string>) =>
  `Not yet back, and no longer watched: ${[...hosts].join(" ")}. A command that has begun runs to its end. See that they are back before you go on.`;

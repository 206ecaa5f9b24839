// A cluster goes on calling a server live for a while after it has stopped: Kafka for seconds, a
// NameNode for minutes. So "still live" proves nothing, and each step waits for a new sign of life.
import { someOf } from "topo-internal";
import { notSeenAgain, type Pulse, type ServerPulse } from "./cluster";

const isHeardSince = (before: ServerPulse | undefined, now: ServerPulse) =>
  before?.isUp === true && notSeenAgain(before.heard, now.heard).length === 0;

function hasFallenBehind(before: ServerPulse, now: ServerPulse): boolean {
  const known = new Set(before.behind);
  return now.behind?.some((partition) => !known.has(partition)) === true;
}

/** What a plan made at `before` may have counted on, and is no longer so. */
export function setback(before: Pulse, now: Pulse): string | undefined {
  for (const [name, was] of before.servers) {
    const is = now.servers.get(name);
    if (was.isUp && !is?.isUp) return `${name} has gone down.`;
    if (was.isUp && hasFallenBehind(was, is!)) return `${name} has fallen behind.`;
  }
  const voter = Object.keys(before.voters).find((name) => !(name in now.voters));
  if (voter) return `${voter} has fallen behind.`;
  return now.laggards > before.laggards ? "A member of a quorum has fallen behind." : undefined;
}

/** The servers that are called live, and have given no sign of life since `before`. */
export function unheard(before: Pulse, now: Pulse): string[] {
  return [...before.servers]
    .filter(([name, was]) => was.isUp && !isHeardSince(was, now.servers.get(name)!))
    .map(([name]) => name);
}

/** What is known of one server, from before its command until it is back. */
export interface Comeback {
  readonly before: ServerPulse;
  readonly hasRestarted: boolean;
  /** When the process that must end was started. */
  readonly oldStart?: number;
  /** What the last pulse showed. */
  readonly wasOldProcess?: boolean;
  readonly wasDown?: boolean;
  /** As it was when it first lacked nothing. */
  readonly firstWell?: ServerPulse;
  /** Why it does not count as back yet. */
  readonly lack: string | undefined;
}

const RUNNING = "is still running its command";

export const comebackOf = (before: ServerPulse, isTrusted: boolean): Comeback => ({
  before,
  hasRestarted: isTrusted,
  oldStart: isTrusted ? undefined : before.started,
  wasOldProcess: !isTrusted && before.started !== undefined,
  lack: RUNNING,
});

/**
 * A DataNode reports its blocks when it starts. A broker must be found down, and since one request
 * can fail by chance, either twice or out of sync too. Its leaderships prove nothing: a command may
 * hand them over long before it stops the broker.
 */
function showsRestart({ before, wasDown }: Comeback, now: ServerPulse | undefined): boolean {
  if (before.reported) return notSeenAgain(before.reported, now?.reported ?? {}).length === 0;
  const signs = [wasDown, !now?.isUp, now && hasFallenBehind(before, now)];
  return signs.filter(Boolean).length >= 2;
}

/** A comeback after one more pulse. `hasEnded`: the command had ended before that pulse. */
export function follow(last: Comeback, now: ServerPulse | undefined, hasEnded: boolean): Comeback {
  const isOldProcess = last.oldStart !== undefined && now?.started === last.oldStart;
  const hasJustEnded = last.wasOldProcess && now !== undefined && now.started === undefined;
  const hasSign = last.hasRestarted || showsRestart(last, now);
  // A DataNode also reports every few hours, and such a report from the old process is no proof.
  const isRoutine = hasJustEnded || (isOldProcess && hasSign);
  const known = {
    before: isRoutine ? now! : last.before,
    hasRestarted: hasSign && !isRoutine,
    wasOldProcess: isOldProcess,
    oldStart: last.oldStart,
    wasDown: !now?.isUp,
  };
  const lacking = (lack: string) => ({ ...known, lack });
  if (!hasEnded) return lacking(RUNNING);
  if (!now?.isUp) return lacking("is down");
  if (isOldProcess) return lacking("has not stopped yet");
  if (!known.hasRestarted)
    return lacking(now.reported ? "has sent no new block report" : "has not been seen to restart");
  if (now.behind?.length) return lacking(`is not in sync for ${someOf(now.behind)}`);
  // One look may be out of date, or show the last heartbeat of a server that has just stopped.
  const lack = isHeardSince(last.firstWell, now) ? undefined : "has sent no new heartbeat";
  return { ...known, firstWell: last.firstWell ?? now, lack };
}

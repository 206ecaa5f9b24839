// A cluster goes on calling a server live for a while after it has stopped: Kafka for seconds, a
// NameNode for minutes. So "still live" proves nothing, and each step waits for a new sign of life.
import { someOf } from "topo-internal";
import { type Pulse, type ServerPulse, withoutNews } from "./cluster";

const isHeardSince = (before: ServerPulse | undefined, now: ServerPulse) =>
  before?.isUp === true && withoutNews(before.heard, now.heard).length === 0;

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
  return voter && `${voter} has fallen behind.`;
}

/** The servers that are called live, and have given no sign of life since `before`. */
export function unheard(before: Pulse, now: Pulse): string[] {
  return [...before.servers]
    .filter(([name, was]) => was.isUp && !isHeardSince(was, now.servers.get(name)!))
    .map(([name]) => name);
}

/** Follows one server from before its command until it is back. */
export class Comeback {
  #before: ServerPulse;
  #hasRestarted: boolean;
  readonly #oldStart: number | undefined;
  #seemedStopped = false;
  /** As it was when it first seemed to be back. */
  #seemingly: ServerPulse | undefined;

  constructor(before: ServerPulse, isTrusted: boolean) {
    this.#before = before;
    this.#hasRestarted = isTrusted;
    this.#oldStart = isTrusted ? undefined : before.started;
  }

  /** Takes each pulse, and says what is still missing. `hasEnded`: the command had ended before it. */
  missing(now: ServerPulse | undefined, hasEnded: boolean): string | undefined {
    const before = this.#before;
    // A broker that stops loses its leaderships, which shows even if it was never seen to be away.
    const seemsStopped = !now?.isUp || (before.leads === true && !now.leads);
    this.#hasRestarted ||= before.reported
      ? withoutNews(before.reported, now?.reported ?? {}).length === 0
      : seemsStopped && this.#seemedStopped;
    this.#seemedStopped = seemsStopped;
    // A DataNode also reports every few hours, and such a report from the old process is no proof.
    if (this.#hasRestarted && this.#isOldProcess(now)) {
      this.#hasRestarted = false;
      this.#before = now!;
    }
    const lack = this.#lack(now, hasEnded);
    if (lack) this.#seemingly = undefined;
    else this.#seemingly ??= now;
    // One look may be out of date, or show the last heartbeat of a server that has just stopped.
    const isSure = !lack && this.#seemingly !== now && isHeardSince(this.#seemingly, now!);
    return isSure ? undefined : (lack ?? "has sent no new heartbeat");
  }

  #isOldProcess(now: ServerPulse | undefined): boolean {
    return this.#oldStart !== undefined && now?.started === this.#oldStart;
  }

  #lack(now: ServerPulse | undefined, hasEnded: boolean): string | undefined {
    if (!hasEnded) return "is still running its command";
    if (!now?.isUp) return "is down";
    if (this.#isOldProcess(now)) return "has not stopped yet";
    if (!this.#hasRestarted) {
      return now.reported ? "has sent no new block report" : "has not been seen to restart";
    }
    const { behind = [] } = now;
    return behind.length > 0 ? `is not in sync for ${someOf(behind)}` : undefined;
  }
}

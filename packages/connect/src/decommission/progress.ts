import type { Problem } from "@topo/audit";
import { duration, groupBy, grouped, sum } from "topo-internal";
import { problem } from "./problems";
import { type Answer, numberIn, type Standing } from "./standing";

/** What is left to copy. The NameNode counts blocks, so bytes are at each host's average size. */
export interface Remaining {
  readonly blocks: number;
  readonly bytes: number;
  /** Bytes a second, since the count began to fall. */
  readonly rate?: number;
  readonly secondsLeft?: number;
}

export interface HdfsProgress extends Remaining {
  readonly stage: number;
  /** From 0 to 1, of the blocks that this run has seen in the stage. */
  readonly share: number;
  /** Those that the NameNodes have counted and that are not done. */
  readonly hosts: readonly (Remaining & { readonly name: string })[];
}

/** How far one NameNode has come with one host. */
interface Mark {
  /** The least work that was ever left. A writer can make the count rise and fall for ever. */
  readonly least: number;
  /** The highest count of blocks, and when it was reached. */
  readonly most: number;
  readonly since: number;
  /** Blocks a second, taken when the count fell, since it stands still between the monitor's runs. */
  readonly pace: number;
  /** Of its average block, which the NameNode does not tell of a dead host. */
  readonly size: number;
}

export type Marks = ReadonlyMap<string, Mark>;

const UNCOUNTED = Number.MAX_SAFE_INTEGER;
const keyOf = ({ nameNode, host }: Standing) => `${nameNode.name} ${host.address}`;

export const wasTaken = (marks: Marks, standing: Standing) => marks.has(keyOf(standing));

export function marked(before: Marks, standings: readonly Standing[], now: number) {
  const marks = new Map(before);
  let hasAdvanced = false;
  for (const standing of standings.filter(({ isTaken }) => isTaken)) {
    const { blocksLeft = 0, blocks, bytes = 0 } = standing.node;
    // The count is 0 until the NameNode's monitor has come to the host.
    const work = standing.isDone ? 0 : blocksLeft || UNCOUNTED;
    const {
      least = Infinity,
      most = 0,
      since = now,
      pace = 0,
      size = 0,
    } = before.get(keyOf(standing)) ?? {};
    hasAdvanced ||= work < least;
    const hasFallen = work < least && blocksLeft > 0 && blocksLeft < most;
    marks.set(keyOf(standing), {
      least: Math.min(least, work),
      ...(blocksLeft > most ? { most: blocksLeft, since: now } : { most, since }),
      pace: hasFallen ? (1000 * (most - blocksLeft)) / Math.max(1, now - since) : pace,
      size: blocks ? bytes / blocks : size,
    });
  }
  return { marks, hasAdvanced };
}

/** Only an active NameNode has blocks copied, so its count is the one to show. */
function tally(marks: Marks, standings: readonly Standing[], isStalled = false) {
  const parts = standings
    .filter(({ nameNode, isTaken }) => nameNode.state === "active" && isTaken)
    .map((standing) => {
      const { most, pace, size } = marks.get(keyOf(standing))!;
      const { blocksLeft: left = 0 } = standing.node;
      return {
        most,
        left,
        pace: left > 0 && !isStalled ? pace : 0,
        size,
      };
    });
  const total = (of: (part: (typeof parts)[number]) => number) => sum(parts.map(of));
  const blocks = total(({ left }) => left);
  const pace = total(({ pace }) => pace);
  const timed = { rate: total(({ pace, size }) => pace * size), secondsLeft: blocks / pace };
  const bytes = Math.round(total(({ left, size }) => left * size));
  return {
    remaining: { blocks, bytes, ...(pace > 0 && timed) },
    most: total(({ most }) => most),
    pace,
  };
}

export function progressOf(
  stage: number,
  marks: Marks,
  standings: readonly Standing[],
  isStalled: boolean,
): HdfsProgress {
  const { remaining, most } = tally(marks, standings, isStalled);
  const hosts = [...groupBy(standings, ({ host }) => host)]
    .map(([{ label }, own]) => ({ name: label, ...tally(marks, own, isStalled).remaining }))
    .filter(({ blocks }) => blocks > 0);
  return { stage, ...remaining, share: most && 1 - remaining.blocks / most, hosts };
}

const MULTIPLIER = "dfs.namenode.replication.work.multiplier.per.iteration";
const STREAMS = "dfs.namenode.replication.max-streams";
/** A faster pace is worth a word only if this many seconds are left. */
const LONG = 600;

/** The most blocks a second that each setting allows: in each round, and with each heartbeat. */
function ceilingsOf(nameNode: Answer) {
  const live = nameNode.dataNodes.filter(({ isLive }) => isLive).length;
  return [
    { key: MULTIPLIER, period: "dfs.namenode.redundancy.interval.seconds" },
    { key: STREAMS, period: "dfs.heartbeat.interval" },
  ].map(({ key, period }) => {
    const value = numberIn(nameNode, key, 2);
    return { key, value, ceiling: (live * value) / numberIn(nameNode, period, 3) };
  });
}

/** Names the settings that hold the pace down, where it is near what they allow. */
export function paceLimits(marks: Marks, standings: readonly Standing[]): Problem[] {
  return [...groupBy(standings, ({ nameNode }) => nameNode)].flatMap(([nameNode, own]) => {
    const { pace, remaining } = tally(marks, own);
    const limits = ceilingsOf(nameNode).filter(({ ceiling }) => pace >= 0.7 * ceiling);
    if (limits.length === 0 || remaining.blocks < LONG * pace) return [];
    const settings = limits.map(({ key, value }) => `${key} (now ${value})`).join(" and ");
    const message = `${grouped(Math.round(60 * pace))} blocks a minute is about all that ${nameNode.name} allows, so ${duration(remaining.blocks / pace)} are left. For a faster copy, raise ${settings}.`;
    return problem("slow-pace", message);
  });
}

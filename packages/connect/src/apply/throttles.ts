// Throttles are shared with operators, other plans and Strimzi's Topic Operator. So each poll
// compares what the cluster has with what the copies need, and trusts no earlier write.
import { groupBy } from "topo-internal";
import { DISK_THROTTLE_KEY, THROTTLE_KEYS } from "../kafka/cluster";
import type { Work } from "./position";
import type { Step } from "./route";
import type { Setting } from "./throttle-record";
import { type Seen, type View, without } from "./view";

/** KRaft refuses a longer value. */
const LONGEST_VALUE = 32_767;

type Key = Pick<Setting, "owner" | "name" | "key">;
/** `undefined` deletes the key. */
export type Write = Key & { readonly value: string | undefined };

export interface ThrottleMemory {
  /** Kept to the end of a run: a broker that is behind could show topo's value as the operator's. */
  readonly settings: readonly Setting[];
  /** Those that this run has read back as its copies need them. */
  readonly confirmed: ReadonlySet<string>;
  /** The brokers and topics on which it has met a throttle of someone else's. */
  readonly foreign: ReadonlySet<string>;
}

export const ownerOf = ({ owner, name }: Omit<Key, "key">) => `${owner} ${name}`;
export const idOf = (key: Key) => `${ownerOf(key)} ${key.key}`;

/** A broker that is down can be neither asked nor told. */
export const isReachable = ({ owner, name }: Omit<Key, "key">, { brokers, partitions }: View) =>
  owner === "broker" ? brokers.has(Number(name)) : partitions.has(`${name}-0`);

const valueIn = ({ throttles }: Seen, key: Key) => throttles.get(ownerOf(key))?.[key.key];

/** Some releases hide a rate's value, as null. Such a one is topo's only if topo has set one. */
const isOurs = ({ found, written }: Setting, value: string | null | undefined) =>
  value === null ? written.length > 0 : value !== found && written.includes(value!);

const entriesOf = (list = "") => list.split(",").flatMap((entry) => entry.trim() || []);

function satisfies(value: string | undefined, { owner, value: wanted }: Write): boolean {
  if (owner === "broker") return value === wanted;
  const entries = new Set(entriesOf(value));
  return entries.has("*") || entriesOf(wanted).every((entry) => entries.has(entry));
}

/** A rate replaces the operator's for a while. A list of replicas adds to theirs. */
function merged(found: string | undefined, { owner, value }: Write): string {
  return owner === "broker" ? value! : [...new Set([found, value].flatMap(entriesOf))].join(",");
}

/** As Kafka's own tool does: every old replica may send, and each new one receives. */
function sidesOf({ partition, from, replicas }: Step): string[][] {
  const arriving = without(replicas, from);
  return [arriving.length > 0 ? from : [], arriving].map((ids) =>
    ids.map((id) => `${partition}:${id}`),
  );
}

export function throttlesFor({ steps, diskMoves }: Work, rate: number): Write[] {
  if (rate === Infinity) return [];
  const copying = steps.filter(({ from, replicas }) => without(replicas, from).length > 0);
  const rates = (ids: readonly number[], keys: readonly Key["key"][]) =>
    [...new Set(ids)].flatMap((id) =>
      keys.map((key): Write => ({ owner: "broker", name: `${id}`, key, value: `${rate}` })),
    );
  const lists = [...groupBy(copying, ({ topic }) => topic)].flatMap(([name, inTopic]) =>
    THROTTLE_KEYS.topic.map((key, side): Write => {
      const value = inTopic.flatMap((step) => sidesOf(step)[side]!).join(",");
      return { owner: "topic", name, key, value };
    }),
  );
  const copiers = copying.flatMap(({ from, replicas }) => [...from, ...replicas]);
  const movers = diskMoves.map(({ broker }) => broker);
  return [...rates(copiers, THROTTLE_KEYS.broker), ...rates(movers, [DISK_THROTTLE_KEY]), ...lists];
}

/** As many of some steps as their topics' lists of throttled replicas can hold. The rest wait. */
export function fitting(steps: readonly Step[], seen: Seen, { settings }: ThrottleMemory): Step[] {
  const recorded = new Map(settings.map((setting) => [idOf(setting), setting]));
  return [...groupBy(steps, ({ topic }) => topic)].flatMap(([name, inTopic]) => {
    let lengths = THROTTLE_KEYS.topic.map((key) => {
      const list = { owner: "topic", name, key } as const;
      const [setting, value] = [recorded.get(idOf(list)), valueIn(seen, list)];
      return (setting && isOurs(setting, value) ? setting.found : value)?.length ?? 0;
    });
    return inTopic.filter((step, at) => {
      lengths = sidesOf(step).map((entries, side) => lengths[side]! + `,${entries}`.length);
      return at === 0 || Math.max(...lengths) <= LONGEST_VALUE;
    });
  });
}

/** Tells whether some copy, of any plan, runs under a throttle. Those of `but` do not count. */
export function usage({ view, dirs }: Seen, but: ReadonlySet<string> = new Set()) {
  const owners = new Set<string>();
  for (const [name, { topic, replicas, adding }] of view.partitions) {
    if (adding.length === 0 || but.has(name)) continue;
    owners.add(`topic ${topic}`);
    for (const id of replicas) owners.add(`broker ${id}`);
  }
  const movesLogs = (id: number) =>
    dirs.get(id)?.logs.some(({ partition, isFuture }) => isFuture && !but.has(partition)) ?? true;
  return (key: Key) =>
    key.key === DISK_THROTTLE_KEY ? movesLogs(Number(key.name)) : owners.has(ownerOf(key));
}

/** The writes that set what is `wanted`, and put back each other value that `mayLift` allows. */
export function reconcile(
  seen: Seen,
  last: ThrottleMemory,
  wanted: readonly Write[],
  mayLift: (setting: Setting) => boolean,
) {
  const settings = new Map(last.settings.map((setting) => [idOf(setting), setting]));
  const confirmed = new Set(last.confirmed);
  const foreign = new Set(last.foreign);
  const writes: Write[] = [];
  /** The owners whose throttle someone else has taken away, or given another rate. */
  const [removed, changed] = [[] as string[], [] as string[]];
  for (const want of wanted.filter((each) => isReachable(each, seen.view))) {
    const { owner, name, key } = want;
    const id = idOf(want);
    const setting = settings.get(id) ?? { owner, name, key, written: [] };
    const value = valueIn(seen, want);
    const isOwn = isOurs(setting, value);
    if (!isOwn && value !== undefined) foreign.add(ownerOf(want));
    // What cannot be read could not be put back, so the operator's rate serves for the plan.
    if (value === null ? !isOwn : satisfies(value, want)) {
      confirmed.add(id);
      continue;
    }
    if (confirmed.has(id) && !isOwn) {
      const isNewRate = owner === "broker" && value !== undefined && value !== setting.found;
      (isNewRate ? changed : removed).push(ownerOf(want));
      if (isNewRate) continue;
    }
    const found = isOwn ? setting.found : (value ?? undefined);
    const next = merged(found, want);
    settings.set(id, { ...setting, found, written: [...new Set([...setting.written, next])] });
    writes.push({ ...want, value: next });
  }
  const wantedIds = new Set(wanted.map(idOf));
  for (const [id, setting] of settings) {
    if (wantedIds.has(id) || !isSet(setting, seen) || !mayLift(setting)) continue;
    confirmed.delete(id);
    writes.push({ ...setting, value: setting.found });
  }
  const memory: ThrottleMemory = { settings: [...settings.values()], confirmed, foreign };
  return { memory, writes, removed, changed };
}

const isSet = (setting: Setting, seen: Seen) =>
  seen.throttles.has(ownerOf(setting)) && isOurs(setting, valueIn(seen, setting));

/** The settings that are not known to be free of topo's value. */
export function outstanding(settings: readonly Setting[], seen: Seen): Setting[] {
  const isInUse = usage(seen);
  return settings.filter((setting) => {
    // A topic that was deleted took its throttles with it. One that is only hidden did not.
    if (!isReachable(setting, seen.view))
      return setting.owner === "broker" || seen.hiddenTopics.includes(setting.name);
    // Another plan may have taken topo's value for the operator's, and will put it back.
    return isSet(setting, seen) || (isInUse(setting) && valueIn(seen, setting) !== setting.found);
  });
}

/** The brokers and topics that have a throttle which this plan did not set. */
export function foreignThrottles({ settings, foreign }: ThrottleMemory, seen: Seen): string[] {
  const theirs = settings.filter((each) => valueIn(seen, each) && !isSet(each, seen));
  const isUntouched = (owner: string) => !settings.some((each) => ownerOf(each) === owner);
  return [...new Set([...theirs.map(ownerOf), ...[...foreign].filter(isUntouched)])];
}

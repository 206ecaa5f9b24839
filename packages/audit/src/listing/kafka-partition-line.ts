import { ADDING, ELIGIBLE, IN_SYNC, MAX_REPLICAS, OBSERVER, OFFLINE, REMOVING } from "./block";

const HEAD = /^\s*Topic: ?([\w.-]+)\s+Partition: ?(\d{1,9})\s+Leader: ?(none|-?\d+)(?=\s)/;
/** A key and its value, which may be empty. Two keys have a blank in them. */
const FIELD = /\s+((?:Adding |Removing )?\w+):(?: ?([^\s:]+)(?=\s|$))?/y;
const IDS = /^\d{1,10}(?:,\d{1,10})*$/;

/** The lists of brokers on a line, and the role that each gives. Three are Confluent Server's. */
const ROLES = new Map([
  ["Replicas", 0],
  ["Isr", IN_SYNC],
  ["Adding Replicas", ADDING],
  ["Removing Replicas", REMOVING],
  ["Elr", ELIGIBLE],
  ["LastKnownElr", 0],
  ["Offline", OFFLINE],
  ["Observers", OBSERVER],
  ["LiveObservers", 0],
]);

export interface PartitionLine {
  readonly topic: string;
  readonly partition: number;
  /** A broker's id, or -1. */
  readonly leader: number;
  readonly replicas: readonly number[];
  /** For each replica, as in `Block.roles`. */
  readonly roles: readonly number[];
  /** False when the line has more to say, in a field that no known release prints. */
  readonly isUnderstood: boolean;
}

/** `undefined` for a line of another kind. */
export function readPartitionLine(line: string): PartitionLine | "garbled" | undefined {
  const head = HEAD.exec(line);
  if (!head) return undefined;
  let replicas: number[] = [];
  let roles: number[] = [];
  let hasInSync = false;
  let isUnderstood = true;
  let at = head[0].length;
  FIELD.lastIndex = at;
  for (let field = FIELD.exec(line); field; field = FIELD.exec(line)) {
    at = FIELD.lastIndex;
    const [, key, value = ""] = field;
    const role = ROLES.get(key!);
    if (key === "Isr") hasInSync = true;
    if (value === "" || value === "N/A" || key === "MarkedForDeletion") continue;
    if (role === undefined) isUnderstood = false;
    else if (!IDS.test(value)) return "garbled";
    else if (key === "Replicas") {
      if (replicas.length > 0) return "garbled";
      replicas = value.split(",").map(Number);
      if (replicas.length > MAX_REPLICAS) return "garbled";
      roles = replicas.map(() => 0);
    } else {
      for (const id of value.split(",")) {
        const index = replicas.indexOf(Number(id));
        if (index >= 0) roles[index]! |= role;
        else if (role & (IN_SYNC | REMOVING)) return "garbled";
      }
    }
  }
  const leader = head[3] === "none" ? -1 : Math.max(-1, Number(head[3]));
  const isWhole =
    hasInSync &&
    roles.some((role) => (role & REMOVING) === 0) &&
    replicas.every((id, index) => replicas.indexOf(id) === index) &&
    (leader < 0 || replicas.includes(leader));
  if (!isWhole) return "garbled";
  isUnderstood &&= at === line.length;
  return { topic: head[1]!, partition: Number(head[2]), leader, replicas, roles, isUnderstood };
}

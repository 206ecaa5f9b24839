import { groupBy, sum } from "topo-internal";
import { roomOn } from "../../../model/room";

/** A log directory, with an equal part of a volume that it shares with others. */
export interface Space {
  readonly path: string;
  /** Absent where the volume's size is not known. */
  readonly capacity: number | undefined;
  /** The bytes in use that are no partition's. */
  readonly foreign: number;
  /** The bytes that it can still take. Below 0, it takes not even an empty replica. */
  readonly room: number;
}

interface Directory {
  readonly path: string;
  readonly total?: number;
  readonly usable?: number;
  readonly volume?: string;
}

/** `heldIn` gives the bytes of the partitions in a directory. */
export function spacesOf(disks: readonly Directory[], heldIn: (path: string) => number): Space[] {
  const isMeasured = disks.some(({ total }) => total !== undefined);
  return [...groupBy(disks, ({ volume, path }) => volume ?? path).values()].flatMap((sharing) => {
    const { total, usable = 0 } = sharing[0]!;
    const held = sum(sharing.map(({ path }) => heldIn(path)));
    // A directory that alone does not tell its size is not known to have room.
    const unmeasured = { capacity: undefined, foreign: 0, room: isMeasured ? 0 : Infinity };
    const space = total
      ? {
          capacity: total / sharing.length,
          foreign: Math.max(0, total - usable - held) / sharing.length,
          room: roomOn({ total, usable }) / sharing.length,
        }
      : unmeasured;
    return sharing.map(({ path }) => ({ path, ...space }));
  });
}

/** The part of some bytes that each disk holds when all are equally full. Unknown sizes are equal. */
export function levelShares(spaces: readonly Space[], bytes: number): Map<string, number> {
  const isSized = spaces.every(({ capacity }) => capacity);
  if (!isSized) return new Map(spaces.map(({ path }) => [path, bytes / spaces.length]));
  const used = bytes + sum(spaces.map(({ foreign }) => foreign));
  const level = used / sum(spaces.map(({ capacity }) => capacity!));
  const shareOf = ({ capacity, foreign }: Space) => level * capacity! - foreign;
  const below = spaces.filter((space) => shareOf(space) > 0);
  if (below.length > 0 && below.length < spaces.length) return levelShares(below, bytes);
  return new Map(spaces.map((space) => [space.path, Math.max(0, shareOf(space))]));
}

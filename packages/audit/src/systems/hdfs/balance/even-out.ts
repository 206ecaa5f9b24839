import { sum } from "topo-internal";

/** The fewest and most bytes that something may hold. */
interface Bounds {
  readonly least: number;
  readonly most: number;
}

export interface Disk extends Bounds {
  readonly used: number;
  readonly capacity: number;
}

/** A difference in fullness this small is an error of arithmetic. */
const ROUNDING = 1e-9;

const within = (bytes: number, { least, most }: Bounds) => Math.min(most, Math.max(least, bytes));

/** Raises or lowers each by the same share of its capacity, within its bounds, until they add up to `total`. */
function shiftedTo(total: number, items: readonly Disk[]): number[] {
  const at = (shift: number) =>
    items.map((item) => within(item.used + shift * item.capacity, item));
  const reach =
    1 + total / items.reduce((least, { capacity }) => Math.min(least, capacity), Infinity);
  let [low, high] = [-reach, reach];
  for (let round = 0; round < 80; round++) {
    const middle = (low + high) / 2;
    if (sum(at(middle)) < total) low = middle;
    else high = middle;
  }
  return at(high);
}

/** Whole numbers with the same sum. */
function rounded(values: readonly number[]): number[] {
  let total = 0;
  return values.map((value) => {
    const before = Math.round(total);
    total += value;
    return Math.round(total) - before + 0;
  });
}

const totalOf = (disks: readonly Disk[], field: keyof Disk) =>
  sum(disks.map((disk) => disk[field]));

/**
 * Moves the fewest bytes that bring every disk within `margin` of the average fullness, as far as the
 * bounds of disks and racks allow. For each rack it gives each disk's gain; the bytes that the rack's
 * bounds held back; those that the rack as a whole lacks now; and whether the disks' bounds leave one uneven.
 */
export function evenOut(racks: readonly (Bounds & { disks: readonly Disk[] })[], margin: number) {
  const all = racks.flatMap(({ disks }) => disks);
  const total = totalOf(all, "used");
  const average = total / totalOf(all, "capacity");
  const band = (capacity: number) => ({
    least: (average - margin) * capacity,
    most: (average + margin) * capacity,
  });
  // The balancer moves each disk towards the average, and never past it.
  const movable = all.map((disk) => {
    const ends = [disk.used, within(average * disk.capacity, disk)];
    return { ...disk, least: Math.min(...ends), most: Math.max(...ends) };
  });
  const banded = shiftedTo(
    total,
    movable.map((disk) => {
      const { least, most } = band(disk.capacity);
      return { ...disk, least: within(least, disk), most: within(most, disk) };
    }),
  );
  // What a disk cannot give or take keeps others out of the band too.
  const even = shiftedTo(
    total,
    movable.map((disk, at) => ({ ...disk, used: banded[at]! })),
  );
  const wishes = racks.map(({ disks, least, most }) => {
    const now = totalOf(disks, "used");
    const fixed = totalOf(disks, "least");
    const wanted = even.splice(0, disks.length).map((used, at) => ({ ...disks[at]!, used }));
    return {
      now,
      wanted,
      used: totalOf(wanted, "used"),
      capacity: totalOf(disks, "capacity"),
      least: Math.min(now, fixed + least),
      most: Math.min(Math.max(now, fixed + most), totalOf(disks, "most")),
    };
  });
  return shiftedTo(total, wishes).map((allowed, rack) => {
    const { disks } = racks[rack]!;
    const wish = wishes[rack]!;
    return {
      gains: rounded(shiftedTo(allowed, wish.wanted).map((bytes, at) => bytes - disks[at]!.used)),
      // Adding 0 turns the -0 of rounding into 0.
      heldBack: Math.round(wish.used - within(wish.used, wish)) + 0,
      lacking: Math.round(within(wish.now, band(wish.capacity)) - wish.now) + 0,
      isStuck: wish.wanted.some(
        ({ used, capacity }) => Math.abs(used / capacity - average) > margin + ROUNDING,
      ),
    };
  });
}

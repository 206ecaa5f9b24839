/** A disk is too full when less is free than this share of it, and than this many bytes. */
const RESERVE = { share: 0.05, bytes: 100 * 2 ** 30 };

/** The bytes that may still be written to a disk. Below 0, it is too full already. */
export function roomOn({ total, usable }: { total: number; usable: number }): number {
  return usable - Math.min(RESERVE.share * total, RESERVE.bytes);
}

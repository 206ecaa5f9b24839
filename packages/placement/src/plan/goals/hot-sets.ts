import { sum } from "topo-internal";
import type { Board } from "../search/board";
import { Amounts } from "../search/goal";
import { EvenLoad } from "./even-load";

/** A set is hot above this part of the most that a host should have. */
const HOT = 0.1;

/**
 * No host has so many hot sets that the cold ones could not make up for them. It comes before the
 * load itself: once every host is near its share, none has the room to take a hot one.
 */
export function partHotSets(board: Board, { amounts, ranges, prices }: EvenLoad): EvenLoad {
  const least = HOT * Math.max(...ranges.high);
  const hot = new Amounts(amounts.of.map((amount) => (amount > least ? amount : 0)));
  const part = sum(board.loadsOf(hot)) / (sum(ranges.high) || 1);
  const hottest = amounts.of[amounts.descending[0]!] ?? 0;
  const high = ranges.high.map((most) =>
    Math.max(Math.min(hottest, most), (most * (1 + part)) / 2),
  );
  return new EvenLoad(board, hot, { low: high.map(() => 0), high }, { prices });
}

// The baseline for balancing several measures at once: a plain greedy search, as one would first
// write it. It shares no code with the planner, and keeps each partition on different racks.
import { fairParts } from "./kafka-score.mjs";

const MEASURES = [0, 1, 2];

/**
 * Takes the broker that is furthest from its share in any measure, and makes the move to or from it
 * that lowers the squared errors most, trying the brokers at the other extreme first. It stops when
 * all are within the tolerance, or no move helps. Every broker of the change must stay.
 */
export function greedyPlan({ brokers, partitions }, tolerance) {
  const amounts = partitions.map(({ size, rate }) => [1, size, rate]);
  const totals = MEASURES.map((at) => amounts.reduce((sum, own) => sum + own[at], 0));
  const shares = fairParts(brokers).map((part) => totals.map((total) => part * total));
  const now = partitions.map(({ replicas }) => [...replicas]);
  const held = brokers.map(() => new Set());
  const errors = brokers.map(() => [-1, -1, -1]);
  function count(index, id, step) {
    held[id][step > 0 ? "add" : "delete"](index);
    for (const at of MEASURES) errors[id][at] += (step * amounts[index][at]) / shares[id][at];
  }
  for (const [index, ids] of now.entries()) for (const id of ids) count(index, id, 1);

  function moveBest(from, to) {
    let best = { gain: 0, index: -1 };
    for (const index of held[from]) {
      let gain = 0;
      for (let at = 0; at < MEASURES.length; at++) {
        const out = amounts[index][at] / shares[from][at];
        const into = amounts[index][at] / shares[to][at];
        gain += out * (2 * errors[from][at] - out) - into * (2 * errors[to][at] + into);
      }
      const clashes = (id) => id === to || (id !== from && brokers[id].rack === brokers[to].rack);
      if (gain > best.gain && !now[index].some(clashes)) best = { gain, index };
    }
    if (best.index < 0) return false;
    now[best.index][now[best.index].indexOf(from)] = to;
    count(best.index, from, -1);
    count(best.index, to, 1);
    return true;
  }

  const ids = brokers.map(({ id }) => id);
  const worstOf = (id) =>
    MEASURES.reduce((a, b) => (errors[id][a] ** 2 >= errors[id][b] ** 2 ? a : b));
  const distanceOf = (id) => Math.abs(errors[id][worstOf(id)]);
  function relieve(id) {
    const at = worstOf(id);
    const sign = Math.sign(errors[id][at]);
    const isElsewhere = (other) => Number(brokers[other].rack !== brokers[id].rack);
    return ids
      .filter((other) => other !== id)
      .sort((a, b) => isElsewhere(a) - isElsewhere(b) || sign * (errors[a][at] - errors[b][at]))
      .some((other) => (sign > 0 ? moveBest(id, other) : moveBest(other, id)));
  }
  const uneven = () =>
    ids.filter((id) => distanceOf(id) > tolerance).sort((a, b) => distanceOf(b) - distanceOf(a));
  while (uneven().some(relieve));
  return {
    partitions: partitions.map(({ topic, number }, at) => ({
      topic,
      partition: number,
      replicas: now[at],
    })),
  };
}

import { GOLDEN_RATIO, hashText, mix } from "../src/hash";
import { rackFactors } from "../src/policies/stable/rack-factors";

/** How far a key travels round its lane before it notices a host. */
function distance(key, name) {
  const [high, low] = [hashText(key, 3), hashText(key, 4)];
  const lane = high & 127;
  const position =
    mix(mix(hashText(name, 1) + Math.imul(lane, GOLDEN_RATIO)) ^ hashText(name, 2)) >>> 1;
  for (let lap = 0; ; lap++) {
    const offset = mix((high ^ mix(low)) + Math.imul(lap, GOLDEN_RATIO));
    const isNoticed = (Math.imul(position, mix(offset) | 1) + offset) >>> 27 === 0;
    if (isNoticed) return lap * 2 ** 31 + ((position - (low >>> 1) + 2 ** 31) % 2 ** 31);
  }
}

/** The format of `stable` with no index: score every host, then take from the least used racks. */
export function stableReference(topology, key, replicas) {
  const weightOf = (rack) => rack.members.reduce((total, host) => total + host.weight, 0);
  const racks = topology
    .racks()
    .sort((a, b) => weightOf(b) - weightOf(a) || (a.path < b.path ? -1 : 1));
  const factors = rackFactors(racks.map(weightOf), replicas);
  const score = (host) =>
    distance(key, host.name) / (host.weight * factors[racks.indexOf(host.parent)]);
  const left = topology.hosts().filter((host) => host.inService);
  const chosen = [];
  const inRack = (host) => chosen.filter((other) => other.parent === host.parent).length;
  while (chosen.length < replicas && left.length > 0) {
    left.sort((a, b) => inRack(a) - inRack(b) || score(a) - score(b));
    chosen.push(left.shift());
  }
  return chosen;
}

import { sum } from "topo-internal";
import type { Fleet } from "../model/fleet";
import { copiesOwed, type SetSpec } from "../model/set-spec";

/** False when no packing could fit the copies into this room, in the cluster or in one of its racks. */
export function mayFit(fleet: Fleet, specs: readonly SetSpec[], room: Float64Array): boolean {
  const movable = specs.filter(({ fixed }) => !fixed);
  function fits(hosts: readonly number[], copiesOf: (spec: SetSpec) => number): boolean {
    const open = hosts.filter((host) => fleet.weight[host] && fleet.types[host]);
    const hasHost = ({ was, size }: SetSpec) =>
      open.some((host) => room[host]! >= size && !was.includes(host));
    const owing = movable.filter((spec) => copiesOf(spec) > 0);
    const bytes = sum(owing.map((spec) => copiesOf(spec) * spec.size));
    return bytes <= sum(open.map((host) => Math.max(0, room[host]!))) && owing.every(hasHost);
  }
  const racks = fleet.racks();
  const needsCopyIn =
    (rack: readonly number[]) =>
    ({ rules, was }: SetSpec) =>
      Number(
        rules.required[fleet.rackLevels - 1]! >= racks.length &&
          !was.some((host) => rack.includes(host) || fleet.isUnknown(host)),
      );
  return (
    fits([...fleet.hosts.keys()], (spec) => copiesOwed(fleet, spec)) &&
    racks.every((rack) => fits(rack, needsCopyIn(rack)))
  );
}

import { computed } from "@preact/signals";
import { orderReplicas } from "@topo/placement";
import { nearness } from "../map/describe";
import { isHost } from "../map/item";
import { HostLine, JobStatus } from "../parts/status";
import { block, placing } from "../state/block";
import { tree } from "../state/drawn";
import { pickedHost } from "../state/picks";
import type { Step } from "./step";

const reader = pickedHost(0.2);
const order = computed(() =>
  orderReplicas(tree.value!, reader.host.value, block.value?.hosts ?? []),
);

function Panel() {
  const host = reader.host.value;
  return (
    <>
      <h2>Which copy is read?</h2>
      <p>
        A reader of the block you just wrote tries the nearest replica first, and the next if that
        one fails. Replicas at one distance are shuffled, to share the load.
      </p>
      <p class="prompt">Click a host to read from there.</p>
      <JobStatus job={placing} label="Placing the block" />
      <div class="result" aria-live="polite">
        <HostLine badge="R" host={host}>
          reader
        </HostLine>
        <ol class="ranking" aria-label="Order of replicas">
          {order.value.map((replica, index) => (
            <li key={replica.name}>
              <HostLine badge={String(index + 1)} host={replica}>
                distance {tree.value!.distance(host, replica)}
                <br />
                {nearness(tree.value!, host, replica)}
              </HostLine>
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}

export const read: Step = {
  title: "Read",
  Panel,
  marks: computed(() => {
    const to = reader.host.value;
    const ranks = order.value.map((host, index) => ({ host, text: String(index + 1) }));
    const routes = order.value
      .slice(0, 1)
      .map((from) => ({ from, to, leavesRack: !tree.value!.isOnSameRack(from, to) }));
    return { badges: [{ host: to, text: "R" }, ...ranks], routes };
  }),
  pick(item) {
    if (isHost(item)) reader.name.value = item.name;
    return isHost(item);
  },
};

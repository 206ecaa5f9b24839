import { computed } from "@preact/signals";
import { counted } from "topo-internal";
import { isHost } from "../map/item";
import { HostLine, JobStatus, Notice } from "../parts/status";
import { block, blockNumber, placing, writer } from "../state/block";
import { policy } from "../state/picks";
import { POLICY_NOTES, PolicyFields } from "./policy-fields";
import type { Step } from "./step";

type Block = NonNullable<typeof block.value>;

function Panel() {
  return (
    <>
      <h2>Where do a block's copies go?</h2>
      <p>
        A block is passed from host to host, and each keeps a replica. Leaving the rack costs
        bandwidth, but lets the block outlive the rack.
      </p>
      <p class="prompt">Click a host to write from there.</p>
      <PolicyFields />
      <small>{POLICY_NOTES[policy.value]}</small>
      <JobStatus job={placing} label="Placing the block" />
      <div class="result" aria-live="polite">
        {block.value && <Pipeline {...block.value} />}
      </div>
      <button type="button" onClick={() => blockNumber.value++}>
        Write another block
      </button>
    </>
  );
}

function Pipeline({ writer, hosts, hops, shortfall }: Block) {
  const crossings = hops.filter((hop) => hop.crossesRack).length;
  return (
    <>
      <p class="figure">
        <strong>{counted(crossings, "cross-rack hop")}</strong> for{" "}
        {counted(hosts.length, "replica")}
      </p>
      <ol class="chain" aria-label="Pipeline">
        <li>
          <HostLine badge="W" host={writer}>
            writer
          </HostLine>
        </li>
        {hosts.map((host, index) => (
          <li key={host.name}>
            <Hop hop={hops.find(({ to }) => to === host)} />
            <HostLine badge={String(index + 1)} host={host} />
          </li>
        ))}
      </ol>
      {shortfall && <Notice tone="warning">{shortfall.message}</Notice>}
    </>
  );
}

function Hop({ hop }: { hop: Block["hops"][number] | undefined }) {
  if (!hop) return <div class="link hop">to its own disk</div>;
  const crossing = hop.crossesDataCentre ? "to another data centre" : "to another rack";
  return (
    <div class={`link hop ${hop.crossesRack ? "leaves-rack" : ""}`}>
      {hop.crossesRack ? crossing : "within the rack"}, distance {hop.distance}
    </div>
  );
}

export const write: Step = {
  title: "Write",
  Panel,
  marks: computed(() => {
    const { hosts = [], hops = [], writer: origin = writer.host.value } = block.value ?? {};
    const ranks = hosts.map((host, index) => ({ host, text: String(index + 1) }));
    return {
      badges: [{ host: origin, text: "W" }, ...ranks],
      routes: hops.map(({ from, to, crossesRack }) => ({ from, to, leavesRack: crossesRack })),
    };
  }),
  pick(item) {
    if (isHost(item)) writer.name.value = item.name;
    return isHost(item);
  },
};

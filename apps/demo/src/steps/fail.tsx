import { computed } from "@preact/signals";
import { kindOf } from "../map/describe";
import { type Item, isHost, lineage } from "../map/item";
import { FileButton } from "../parts/controls";
import { tree } from "../state/drawn";
import { listingFile } from "../state/listing";
import { openFile } from "../state/opening";
import { failed, failedPaths, toggleFailure } from "../state/picks";
import { ListingLoss } from "./listing-loss";
import type { Step } from "./step";
import { WorkloadLoss } from "./workload-loss";

function Panel() {
  return (
    <>
      <h2>What does a failure cost?</h2>
      <p>A block is lost when all of its replicas fail together.</p>
      <p class="prompt">Click a host, rack or data centre to fail it.</p>
      <div class="chips">{failed.value.length > 0 ? <Failures /> : <Suggestions />}</div>
      {listingFile.value ? (
        <ListingLoss />
      ) : (
        <>
          <WorkloadLoss />
          <small>
            For your own blocks, save <code>hdfs fsck / -files -blocks -racks</code> to a file and
            drop it here.
          </small>
          <FileButton label="Open a listing" onFile={openFile} />
        </>
      )}
    </>
  );
}

const nameOf = (item: Item) => (isHost(item) ? item.name : item.path);

function Suggestions() {
  const items = lineage(tree.value!.root.members[0]!).slice(0, -1);
  return items.map((item) => (
    <button key={item.path} type="button" onClick={() => toggleFailure(item)}>
      Fail a {kindOf(tree.value!, item)}
    </button>
  ));
}

function Failures() {
  const restoreAll = () => {
    failedPaths.value = [];
  };
  return (
    <>
      {failed.value.map((item) => (
        <button
          key={item.path}
          type="button"
          class="failed"
          aria-label={`Restore ${nameOf(item)}`}
          onClick={() => toggleFailure(item)}
        >
          ✕ {nameOf(item)}
        </button>
      ))}
      <button type="button" onClick={restoreAll}>
        Restore all
      </button>
    </>
  );
}

export const fail: Step = {
  title: "Fail",
  Panel,
  marks: computed(() => ({ failed: new Set(failed.value) })),
  pick(item) {
    toggleFailure(item);
    return true;
  },
};

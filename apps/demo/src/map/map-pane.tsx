import { Toggle } from "../parts/controls";
import { JobStatus, Notice } from "../parts/status";
import { tree } from "../state/drawn";
import {
  audited,
  auditing,
  listingFile,
  listingHasNodeGroups,
  racksFromTable,
} from "../state/listing";
import { opening, showListing } from "../state/opening";
import { lastGood, tableCheck } from "../state/table";
import { currentStep } from "../steps/tabs";
import { MapView } from "./map-view";

const NO_MARKS = {};

export function MapPane() {
  const { marks, pick = () => false } = currentStep.value;
  return (
    <section class="map-pane" aria-label="Map">
      <div class="map-notices">
        <JobStatus job={opening} label="Opening the file" />
        {listingFile.value && <ListingBar file={listingFile.value} />}
        <JobStatus job={auditing} label="Reading the listing" />
        {!audited.value && <TableNotice />}
      </div>
      {tree.value && <MapView tree={tree.value} marks={marks?.value ?? NO_MARKS} onPick={pick} />}
    </section>
  );
}

function ListingBar({ file }: { file: File }) {
  return (
    <div class="listing-bar">
      <span>
        Listing <strong>{file.name}</strong>
      </span>
      {!racksFromTable.value && <Toggle value={listingHasNodeGroups}>Has node groups</Toggle>}
      <Toggle value={racksFromTable}>Take racks from the table (--table)</Toggle>
      <button type="button" onClick={() => showListing(undefined)}>
        Close the listing
      </button>
    </div>
  );
}

function TableNotice() {
  const { result } = tableCheck.state.value;
  if (!result) return null;
  if (result.treeText) {
    return tree.value ? null : (
      <Notice tone="warning">
        There is nothing to draw: the table has address ranges, but names no host.
      </Notice>
    );
  }
  return (
    <Notice tone="warning">
      The table has errors, so this is the last good picture: {lastGood.value?.title}.
    </Notice>
  );
}

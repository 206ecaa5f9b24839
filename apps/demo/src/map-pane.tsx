import { FilesBar } from "./map/files-bar";
import { MapView } from "./map/map-view";
import { AnswerBar } from "./parts/answer";
import { JobStatus, Notice } from "./parts/status";
import { tree } from "./state/drawn";
import { audited, auditing, listing, racksFromTable } from "./state/listing";
import { opening } from "./state/opening";
import { namesOf, sideFiles } from "./state/side-files";
import { lostTables } from "./state/storage";
import { checked, lastGood, table } from "./state/table";
import { currentStep } from "./steps/tabs";

const NO_MARKS = {};

export function MapPane() {
  const { marks, answer, pick = () => false } = currentStep.value;
  return (
    <section class="map-pane" aria-label="Map">
      <div class="map-notices">
        <JobStatus job={opening} label="Opening the file" />
        <LostTables />
        <FilesBar />
        <JobStatus job={auditing} label="Reading the listing" />
        {auditing.state.value.error && !auditing.busy.value && sideFiles.value.length > 0 && (
          <Notice tone="warning">
            The listing is read together with {namesOf(sideFiles.value)}. Close any file that is of
            another cluster.
          </Notice>
        )}
        {audited.value && <ListingNotice />}
        {!listing.value && <TableNotice />}
      </div>
      {tree.value && <MapView tree={tree.value} marks={marks?.value ?? NO_MARKS} onPick={pick} />}
      {tree.value && answer?.value && <AnswerBar answer={answer.value} />}
    </section>
  );
}

function LostTables() {
  if (lostTables.value.length === 0) return null;
  const dismiss = () => {
    lostTables.value = [];
  };
  return (
    <Notice tone="warning">
      The browser had no room to keep {lostTables.value.join(" and ")} through the reload.{" "}
      <button type="button" onClick={dismiss}>
        Dismiss
      </button>
    </Notice>
  );
}

function ListingNotice() {
  if (audited.value!.report.blocks === 0) {
    return (
      <Notice tone="warning">
        The listing is empty: it has no {audited.value!.report.words.block}s. Check the path or the
        topics that it was made for.
      </Notice>
    );
  }
  if (!checked.value || checked.value.treeText) return null;
  return (
    <Notice tone="warning">
      The table has errors, so the map and the answers{" "}
      {racksFromTable.value ? "use it as it was before them" : "do not use it"}.
    </Notice>
  );
}

function TableNotice() {
  if (!checked.value) return null;
  if (checked.value.treeText) {
    return tree.value ? null : (
      <Notice tone="warning">
        There is nothing to draw: {table.value.title} has no rows for individual hosts.
      </Notice>
    );
  }
  const shown = tree.value && lastGood.value?.input.title;
  return (
    <Notice tone="warning">
      The table has errors{shown && `, so this is the last good picture: ${shown}`}.
    </Notice>
  );
}

import { POLICY_NAMES, type PolicyName } from "@topo/placement";
import { change, NodeGroupsField, Settings, TextField, type TextSetting } from "../parts/settings";
import { Notice } from "../parts/status";
import { clearedChoices, keptChoices } from "../state/carry-over";
import { listing, listingSettings, racksFromTable } from "../state/listing";
import { closeListing, closeListingFile } from "../state/opening";
import {
  closeSideFile,
  keptFiles,
  namesOf,
  setAsideFiles,
  sideFiles,
  takeBackSetAside,
} from "../state/side-files";
import type { ListingSettings } from "../work/listing-input";

const FOR_ANY_SYSTEM: TextSetting<ListingSettings>[] = [
  { label: "Default location", option: "default", sample: "/rack1" },
  { label: "Spread over this level", option: "spreadDepth", sample: "1, the top", parse: Number },
];
const FOR_SOME_SYSTEMS: TextSetting<ListingSettings>[] = [
  { label: "min.insync.replicas", option: "minIsr", sample: "2", parse: Number },
];

/** Every file that the answers rest on, each with a way to close it. */
export function FilesBar() {
  if (!listing.value && sideFiles.value.length === 0) return null;
  const [kept, setAside] = [keptFiles.value, setAsideFiles.value];
  return (
    <>
      <div class="files-bar">
        {!listing.value && "Open a listing to use with"}
        <ul class="chips" aria-label="Files in use">
          {listing.value?.files.map((file) => (
            <FileChip
              key={file}
              kind="Listing"
              name={file.name}
              close={() => closeListingFile(file)}
            />
          ))}
          {sideFiles.value.map((file) => (
            <FileChip key={file.kind} {...file} close={() => closeSideFile(file)} />
          ))}
        </ul>
        {listing.value && <ListingControls key={listing.value} options={listing.value.options} />}
      </div>
      {kept.length > 0 && (
        <Notice tone="warning">
          Still in use from before this listing: {namesOf(kept)}. Close what is out of date.
        </Notice>
      )}
      {keptChoices.value.length > 0 && (
        <Notice tone="warning">
          Kept from the listing before, though nothing shows that it was of this cluster:{" "}
          {keptChoices.value.join(", ")}.
        </Notice>
      )}
      {clearedChoices.value.length > 0 && (
        <Notice tone="warning">
          Cleared, as the listing before seems to be of another cluster:{" "}
          {clearedChoices.value.join(", ")}.
        </Notice>
      )}
      {setAside.length > 0 && (
        <Notice tone="warning">
          This listing may be of another cluster, so it is not read with {namesOf(setAside)}. Open
          its own files, or say:{" "}
          <button type="button" onClick={takeBackSetAside}>
            It is the same cluster
          </button>
        </Notice>
      )}
    </>
  );
}

function FileChip({ kind, name, close }: { kind: string; name: string; close: () => void }) {
  return (
    <li>
      <button type="button" aria-label={`Close ${kind}: ${name}`} onClick={close}>
        {kind}: {name} ✕
      </button>
    </li>
  );
}

function ListingControls({ options }: { options: readonly string[] }) {
  const own = FOR_SOME_SYSTEMS.filter(({ option }) => options.includes(option));
  const { nodeGroups = false, ...others } = listingSettings.value;
  const inForce = Object.values(others).filter((value) => value !== undefined).length;
  return (
    <>
      <Settings title="Listing settings" inForce={inForce + Number(nodeGroups)}>
        <label class="field">
          <span>Placement policy</span>
          <select
            value={others.policy ?? ""}
            onChange={({ currentTarget: { value } }) =>
              change(listingSettings, { policy: (value || undefined) as PolicyName })
            }
          >
            <option value="">The system's own</option>
            {POLICY_NAMES.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {[...FOR_ANY_SYSTEM, ...own].map((setting) => (
          <TextField key={setting.option} options={listingSettings} setting={setting} />
        ))}
        {!racksFromTable.value && <NodeGroupsField options={listingSettings} />}
      </Settings>
      <button type="button" onClick={closeListing}>
        Close all
      </button>
    </>
  );
}

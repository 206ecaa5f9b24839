import { signal } from "@preact/signals";
import { EXAMPLES } from "./examples";
import { MapPane } from "./map/map-pane";
import { FileButton } from "./parts/controls";
import { listingFile } from "./state/listing";
import { openExample, openFile } from "./state/opening";
import { opened, tableText } from "./state/table";
import { dark } from "./state/theme";
import { StepPanel, StepTabs } from "./steps/tabs";
import icon from "./style/icon.svg";
import { TablePane } from "./table/table-pane";

const dragging = signal(false);

addEventListener("dragover", (event) => {
  dragging.value = event.dataTransfer?.types.includes("Files") ?? false;
  if (dragging.value) event.preventDefault();
});
addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) dragging.value = false;
});
addEventListener("drop", (event) => {
  dragging.value = false;
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  openFile(file);
});

export function App() {
  return (
    <>
      <Header />
      <main>
        <StepTabs />
        <MapPane />
        <StepPanel />
        <TablePane />
      </main>
      {dragging.value && <div class="drop-hint">Drop a table or an fsck listing</div>}
    </>
  );
}

function Header() {
  // Once it has been edited or covered, an example can be chosen again.
  const isUntouched = tableText.value === opened.value.text && !listingFile.value;
  const example = isUntouched ? opened.value.example : undefined;
  const switchTheme = () => {
    dark.value = !dark.value;
  };
  return (
    <header>
      <h1>
        <img src={icon} alt="" width="26" height="26" /> topo
      </h1>
      <p>See a topology, and break it. What you load stays in this browser.</p>
      <select
        aria-label="Example"
        value={example ? EXAMPLES.indexOf(example) : -1}
        onChange={(event) => openExample(EXAMPLES[Number(event.currentTarget.value)]!)}
      >
        <option value={-1} disabled>
          Examples
        </option>
        {EXAMPLES.map(({ title }, index) => (
          <option key={title} value={index}>
            {title}
          </option>
        ))}
      </select>
      <FileButton label="Open a file" onFile={openFile} />
      <button type="button" aria-label="Dark theme" aria-pressed={dark.value} onClick={switchTheme}>
        ◐
      </button>
    </header>
  );
}

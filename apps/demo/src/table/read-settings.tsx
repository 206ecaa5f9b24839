import { READ_FORMATS, type ReadFormat, type ReadOptions } from "@topo/inventory";
import { Checkbox } from "../parts/controls";
import { readOptions } from "../state/table";

function change(changes: ReadOptions): void {
  readOptions.value = { ...readOptions.value, ...changes };
}

const listOf = (text: string) => text.split(",").map((item) => item.trim());

/** `a=1,a=2` gives `{ a: ["1", "2"] }`. */
function pairsOf(text: string): Record<string, string[]> {
  const pairs = new Map<string, string[]>();
  for (const [key = "", ...value] of listOf(text).map((pair) => pair.split("="))) {
    pairs.set(key, [...(pairs.get(key) ?? []), value.join("=")]);
  }
  return Object.fromEntries(pairs);
}

const columnsOf = (text: string) =>
  Object.fromEntries(Object.entries(pairsOf(text)).map(([key, values]) => [key, values.at(-1)!]));

// Findings name the command line's flag that settles them, so the fields go by those names.
const FLAGS = [
  { flag: "--prefix", option: "prefix", sample: "/rack-", parse: String },
  { flag: "--default", option: "default", sample: "/east/spare", parse: String },
  { flag: "--levels", option: "levels", sample: "site,rack", parse: listOf },
  { flag: "--column", option: "columns", sample: "name=Device", parse: columnsOf },
  { flag: "--where", option: "where", sample: "status=active", parse: pairsOf },
];

export function ReadSettings({ format }: { format: string | undefined }) {
  const { from, nodeGroups = false } = readOptions.value;
  return (
    <>
      <span class="spacer" />
      <Checkbox checked={nodeGroups} onChange={(checked) => change({ nodeGroups: checked })}>
        Node groups
      </Checkbox>
      <select
        aria-label="Format (--from)"
        value={from ?? ""}
        onChange={(e) => change({ from: (e.currentTarget.value || undefined) as ReadFormat })}
      >
        <option value="">{format && !from ? `Detected: ${format}` : "Detect the format"}</option>
        {READ_FORMATS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <button type="button" popovertarget="flags">
        Flags
      </button>
      <div id="flags" popover="auto">
        <p>How to read the table, as on the command line. A finding says when one is needed.</p>
        {FLAGS.map(({ flag, option, sample, parse }) => (
          <label key={flag} class="field">
            <span>{flag}</span>
            <input
              type="text"
              placeholder={`such as ${sample}`}
              onInput={({ currentTarget: { value } }) =>
                change({ [option]: value.trim() ? parse(value.trim()) : undefined })
              }
            />
          </label>
        ))}
        <button type="button" popovertarget="flags" popovertargetaction="hide">
          Done
        </button>
      </div>
    </>
  );
}

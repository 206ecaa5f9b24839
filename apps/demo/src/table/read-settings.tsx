import { READ_FORMATS, type ReadFormat, type ReadOptions } from "@topo/inventory";
import { change, NodeGroupsField, Settings, TextField, type TextSetting } from "../parts/settings";
import { table } from "../state/table";

const listOf = (text: string) => text.split(",").map((item) => item.trim());

/** A comma ends a value only where the next `name=` follows it, and never between quotes. */
const PAIR = /([^=]*)=?\s*(?:"([^"]*)"\s*|(.*?))(?:,(?=[^,]*=)|,?$)/g;

/** `a=1, a=2, b=x, y` gives `{ a: ["1", "2"], b: ["x, y"] }`. */
function pairsOf(text: string): Record<string, string[]> {
  const pairs = new Map<string, string[]>();
  for (const [pair, name = "", quoted, bare = ""] of text.matchAll(PAIR)) {
    const key = name.trim();
    if (pair !== "") pairs.set(key, [...(pairs.get(key) ?? []), quoted ?? bare.trim()]);
  }
  return Object.fromEntries(pairs);
}

const columnsOf = (text: string) =>
  Object.fromEntries(Object.entries(pairsOf(text)).map(([key, values]) => [key, values.at(-1)!]));

const quotedIfUnclear = (value: string) => (/,.*=/.test(value) ? `"${value}"` : value);

const pairsText = (pairs: Record<string, string | string[]>) =>
  Object.entries(pairs)
    .flatMap(([key, values]) => [values].flat().map((value) => `${key}=${quotedIfUnclear(value)}`))
    .join(",");

const SETTINGS: TextSetting<ReadOptions>[] = [
  { label: "Prefix", option: "prefix", sample: "/rack-" },
  { label: "Default location", option: "default", sample: "/east/spare" },
  { label: "Levels", option: "levels", sample: "site,rack", parse: listOf },
  {
    label: "Columns",
    option: "columns",
    sample: "name=Device",
    parse: columnsOf,
    format: pairsText,
  },
  { label: "Filter", option: "where", sample: "status=active", parse: pairsOf, format: pairsText },
];

export function ReadSettings({ format }: { format: string | undefined }) {
  const { options } = table.value;
  const { from, nodeGroups = false } = options.value;
  const inForce = SETTINGS.filter(({ option }) => options.value[option] !== undefined).length;
  return (
    <>
      <span class="spacer" />
      <select
        aria-label="Format"
        value={from ?? ""}
        onChange={(e) =>
          change(options, { from: (e.currentTarget.value || undefined) as ReadFormat })
        }
      >
        <option value="">{format && !from ? `Detected: ${format}` : "Detect the format"}</option>
        {READ_FORMATS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Settings title="Table settings" inForce={inForce + Number(nodeGroups)}>
        <p>How to read this table. A finding says when one of these is needed.</p>
        {SETTINGS.map((setting) => (
          <TextField key={setting.option} options={options} setting={setting} />
        ))}
        <NodeGroupsField options={options} />
      </Settings>
    </>
  );
}

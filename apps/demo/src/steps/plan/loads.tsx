// Each host's and rack's load before and after a plan: as marks on the map, and as tables.
import { computed, signal } from "@preact/signals";
import { byteSize, counted, grouped } from "topo-internal";
import { labelOf } from "../../items/describe";
import { type Item, itemAt } from "../../items/item";
import type { Marks } from "../../map/marks";
import { BarChart } from "../../parts/bar-chart";
import { Choice } from "../../parts/controls";
import { tree } from "../../state/drawn";
import { audited } from "../../state/listing";
import { type Planned, planned } from "../../state/plan";
import { percent } from "../../text";
import type { ShownLoad as Load } from "../../work/plan-jobs";

const ROWS_SHOWN = 12;

const rate = (bytes: number) => `${byteSize(bytes)}/s`;

const FORMATS: Record<keyof Load, (value: number) => string> = {
  replicas: grouped,
  leaders: grouped,
  bytes: byteSize,
  fullness: percent,
  "traffic in": rate,
  "traffic led": rate,
};

interface Change {
  readonly before: Load;
  readonly after: Load;
}

/** Those that this plan has figures for. */
const measures = computed(() =>
  (Object.keys(FORMATS) as (keyof Load)[]).filter((name) =>
    planned.value?.hosts.some(({ before }: Change) => before[name]),
  ),
);
const chosenMeasure = signal<keyof Load | undefined>(undefined);
const isChanged = (name: keyof Load) =>
  planned.value?.hosts.some(({ before, after }: Change) => before[name] !== after[name]);
/** Until the user chooses, the first that the plan changes: a demotion moves leaders alone. */
const measure = computed(
  () =>
    measures.value.find((name) => name === chosenMeasure.value) ??
    measures.value.find(isChanged) ??
    "replicas",
);

/** `1.5 → 2.0 GiB`: a unit that both have stands once, so that the text fits a host on the map. */
function arrow(from: string, to: string): string {
  const [figure, unit] = from.split(" ");
  return `${unit === to.split(" ")[1] ? figure : from} → ${to}`;
}

function rowOf(reference: string, { before, after }: Change) {
  const [from = 0, to = 0] = [before[measure.value], after[measure.value]];
  const format = FORMATS[measure.value];
  const item = itemAt(tree.value!, reference);
  return item
    ? { item, label: labelOf(item), from, to, text: arrow(format(from), format(to)) }
    : [];
}

const hostRows = ({ hosts }: Planned) => hosts.flatMap((host) => rowOf(host.name, host));
const rackRows = ({ racks }: Planned) => racks.flatMap((rack) => rowOf(rack.path, rack));

/** Saved files tell what a disk holds, and not how large it is. */
const diskRows = ({ disks }: Planned) =>
  disks.map(({ broker, path, before: { bytes: from }, after: { bytes: to } }) => ({
    label: `${broker}:${path}`,
    from,
    to,
    text: arrow(byteSize(from), byteSize(to)),
  }));

export function loadMarks(plan: Planned): Marks {
  const hosts = hostRows(plan);
  const largest = hosts.reduce((most, { from, to }) => Math.max(most, from, to), 0) || 1;
  const loads = hosts.map(
    ({ item, from, to, text }) =>
      [item, { before: from / largest, after: to / largest, text }] as const,
  );
  const captions = [...hosts, ...rackRows(plan)].map(({ item, text }): [Item, string] => [
    item,
    `${measure.value} ${text}`,
  ]);
  return { loads: new Map(loads), captions: new Map(captions) };
}

export function PlanLoads({ plan }: { plan: Planned }) {
  return (
    <div class="result">
      <div class="fields">
        <Choice
          label="Load shown"
          value={chosenMeasure}
          shown={measure.value}
          options={measures.value}
        />
        <ul class="legend" aria-label="Colours of the load">
          <li>
            <span class="kept" /> kept <span class="gain" /> gained <span class="loss" /> given up
          </li>
        </ul>
      </div>
      <LoadTable noun={audited.value!.report.words.host} rows={hostRows(plan)} />
      <LoadTable noun="rack" rows={rackRows(plan)} />
      <LoadTable noun="disk" rows={diskRows(plan)} />
    </div>
  );
}

function LoadTable({ noun, rows }: { noun: string; rows: ReturnType<typeof diskRows> }) {
  if (rows.length === 0) return null;
  const isCut = rows.length > ROWS_SHOWN;
  const sorted = isCut
    ? rows.toSorted((a, b) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from))
    : rows;
  return (
    <BarChart
      title={`Each ${noun}, before and after`}
      note={
        isCut ? `The ${ROWS_SHOWN} that change most, of ${counted(rows.length, noun)}` : undefined
      }
      bars={sorted.slice(0, ROWS_SHOWN).map(({ label, from, to, text }) => ({
        label,
        before: from,
        value: to,
        text,
      }))}
    />
  );
}

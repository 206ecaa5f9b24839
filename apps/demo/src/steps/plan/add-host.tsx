import { batch, effect, signal, untracked } from "@preact/signals";
import { JobStatus } from "../../parts/status";
import { tree } from "../../state/drawn";
import { audited, brokersBesideTable, listing, racksFromTable } from "../../state/listing";
import { openTable } from "../../state/opening";
import { Table, table } from "../../state/table";
import type { HostsRequest } from "../../work/host-jobs";
import { Job } from "../../work/job";
import { type HostFields, nextBrokerId } from "../../work/new-host";

const RACKS_SUGGESTED = 200;

const asked = signal<HostsRequest | undefined>(undefined);
const adding = new Job("tablesWithHost", () => asked.value);

const tablesInUse = () =>
  [brokersBesideTable.value, racksFromTable.value && table.value].filter((one) => !!one);

function ask(fields?: HostFields): void {
  const { hosts, hasHostIds } = audited.value!.report;
  const tables = tablesInUse().map((one) => ({ ...one.input.value, text: one.text.value }));
  asked.value = { hosts, hasHostIds, nodeGroups: tree.value!.hasNodeGroups, tables, fields };
}

effect(() => {
  const { result = [] } = adding.state.value;
  untracked(() =>
    batch(() => {
      for (const made of result) {
        if ("id" in made)
          tablesInUse()
            .find(({ id }) => id === made.id)
            ?.edit(made.text);
        else openTable(new Table({ ...made, isEdited: true }));
      }
    }),
  );
});

// Neither an answer nor an error may pass to another listing.
effect(() => {
  listing.value;
  asked.value = undefined;
});

/** A new host is a row in the user's tables, where it can be seen, changed and saved. */
export function AddHost() {
  const { words, hosts, hasHostIds, domains } = audited.value!.report;
  const kind = tree.value!.hasNodeGroups ? "node-group" : "rack";
  const racks = domains.filter((domain) => domain.kind === kind).slice(0, RACKS_SUGGESTED);
  function onSubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const typed = (name: keyof HostFields) => String(form.get(name) ?? "").trim();
    ask({ host: typed("host"), rack: typed("rack"), id: typed("id") });
  }
  return (
    <details key={listing.value}>
      <summary>Add a {words.host}</summary>
      <form class="fields halves" onSubmit={onSubmit}>
        <label class="field whole">
          <span>{hasHostIds ? "Host name" : "IP address"}</span>
          <input type="text" name="host" required pattern="\s*\S+\s*" autocomplete="off" />
        </label>
        <label class="field">
          <span>Its rack</span>
          <input type="text" name="rack" required list="racks" placeholder={racks[0]?.path} />
        </label>
        {hasHostIds && (
          <label class="field">
            <span>Its id</span>
            <input
              type="text"
              name="id"
              pattern="\s*\d{1,10}\s*"
              placeholder={String(nextBrokerId(hosts))}
            />
          </label>
        )}
        <datalist id="racks">
          {racks.map(({ path }) => (
            <option key={path} value={path} />
          ))}
        </datalist>
        <button type="submit">Add</button>
      </form>
      {!racksFromTable.value && !hasHostIds && (
        <button type="button" onClick={() => ask()}>
          Add or move hosts in a table
        </button>
      )}
      <JobStatus job={adding} label="Writing the table" />
    </details>
  );
}

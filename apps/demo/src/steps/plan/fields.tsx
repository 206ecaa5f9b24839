import { BALANCES } from "@topo/audit";
import { Checkbox } from "../../parts/controls";
import { change, TextField, type TextSetting } from "../../parts/settings";
import { audited, listing, logDirsFile } from "../../state/listing";
import { maintained } from "../../state/picks";
import { planSettings } from "../../state/plan";
import type { PlanSettings } from "../../work/plan-jobs";

const REPLICATION: TextSetting<PlanSettings> = {
  label: "New replication factor",
  option: "replication",
  sample: "3",
  parse: Number,
};

/** An option that is typed in a larger unit than the library's. */
const inUnitsOf = (unit: number) => ({
  parse: (text: string) => Math.round(Number(text) * unit),
  format: (value: number) => String(value / unit),
});

const THROTTLE: TextSetting<PlanSettings> = {
  label: "Throttle, MiB/s per host",
  option: "throttle",
  sample: "50",
  ...inUnitsOf(2 ** 20),
};

const MAINTENANCE: TextSetting<PlanSettings> = {
  label: "Hours of maintenance",
  option: "maintenanceSeconds",
  sample: "2",
  ...inUnitsOf(3600),
};

const DISKS: TextSetting<PlanSettings> = {
  label: "Disks to empty",
  option: "drainDisks",
  sample: "4:/data2",
  parse: (text) => text.split(/[\s,]+/).filter(Boolean),
};

const capacityOf = (host: string): TextSetting<PlanSettings> => ({
  label: `Capacity, GiB per ${host}`,
  option: "capacity",
  sample: "4000",
  ...inUnitsOf(2 ** 30),
});

const TOLERANCE: TextSetting<PlanSettings> = {
  label: "Tolerance, in percent",
  option: "tolerance",
  sample: "5",
  parse: Number,
};

export function PlanFields() {
  const hasLeaders = audited.value!.report.hosts.some(({ leaders }) => leaders !== undefined);
  const setsReplication = listing.value!.options.includes("replication");
  return (
    <>
      {hasLeaders && <Balance />}
      <div class="fields halves">
        {!maintained.isEmpty.value && <TextField options={planSettings} setting={MAINTENANCE} />}
        {setsReplication && <TextField options={planSettings} setting={REPLICATION} />}
        <TextField options={planSettings} setting={THROTTLE} />
        <TextField options={planSettings} setting={TOLERANCE} />
        <TextField
          options={planSettings}
          setting={capacityOf(hasLeaders ? "broker" : "added host")}
        />
        {(logDirsFile.value || planSettings.value.drainDisks) && (
          <TextField options={planSettings} setting={DISKS} />
        )}
      </div>
    </>
  );
}

function Balance() {
  const { balance = [] } = planSettings.value;
  function set(measure: (typeof BALANCES)[number], checked: boolean) {
    const next = BALANCES.filter((one) => (one === measure ? checked : balance.includes(one)));
    change(planSettings, { balance: next.length > 0 ? next : undefined });
  }
  return (
    <fieldset class="fields">
      <legend>Rebalance</legend>
      {BALANCES.map((measure) => (
        <Checkbox
          key={measure}
          checked={balance.includes(measure)}
          onChange={(checked) => set(measure, checked)}
        >
          {measure}
        </Checkbox>
      ))}
      <small>If you ask for no change at all, it rebalances replicas and leaders.</small>
    </fieldset>
  );
}

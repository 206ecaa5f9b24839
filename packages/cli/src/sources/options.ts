import { usageError } from "../arguments";
import { section, type Values } from "../command";
import { SOURCES, type TableValues, tableOptions } from "./table";

export const dnsOptions = {
  "dns-server": {
    value: "ADDRESS",
    multiple: true,
    help: "A DNS server to ask, as address[:port]",
  },
  timeout: {
    value: "DURATION",
    help: "The longest wait for one DNS answer (default 5s) or script run (default 10s)",
  },
} as const;

export const confOption = {
  conf: { value: "DIR", help: "Hadoop's configuration folder" },
} as const;

const mappingOptions = section(SOURCES, {
  script: { value: "FILE", help: "Ask a Hadoop topology script" },
  "batch-size": { value: "N", help: "The most hosts for one run of the script (default 100)" },
  ...confOption,
  "dns-txt": { value: "NAME", help: "Read TXT records at {host}, or at a name like _rack.{host}" },
  "dns-template": { value: "PATTERN", help: "Read host names like {host}.{rack}.{dc}.example" },
  "dns-location": {
    value: "PATH",
    help: "The order of the template's levels, like /{site}/{cage}",
  },
  lookup: { help: "Match hosts that the table does not list by their DNS names and addresses" },
  "no-lookup": { help: "With --script or --conf, do not turn names into addresses as Hadoop does" },
  ...dnsOptions,
});

export const sourceOptions = { ...tableOptions, ...mappingOptions } as const;

export type SourceValues = Values<typeof sourceOptions> &
  TableValues & {
    readonly namenode?: string[];
    readonly "bootstrap-server"?: string;
  };

const MAPPING_FLAGS = ["table", "script", "conf", "dns-txt", "dns-template"] as const;
const SOURCE_FLAGS = [...MAPPING_FLAGS, "namenode", "bootstrap-server"] as const;

/** Beside `--namenode`, `--conf` only defines name services. */
function flagsGiven(values: SourceValues) {
  return SOURCE_FLAGS.filter(
    (name) => values[name] !== undefined && !(name === "conf" && values.namenode),
  );
}

/** The flags that say where a live cluster's hosts should be, and not where it has them. */
export function withoutCluster(values: SourceValues): SourceValues {
  const conf = values.namenode ? undefined : values.conf;
  return { ...values, conf, namenode: undefined, "bootstrap-server": undefined };
}

/** Whether anything but a live cluster gives locations. */
export function hasSource(values: SourceValues): boolean {
  return flagsGiven(withoutCluster(values)).length > 0;
}

/** The one flag that names the source. */
export function sourceFlag(values: SourceValues): (typeof SOURCE_FLAGS)[number] {
  const [flag, other] = flagsGiven(values);
  if (other) throw usageError(`Give one source of locations, not both --${flag} and --${other}.`);
  if (flag) return flag;
  throw usageError(
    "Name a source of locations: --table FILE, --script FILE, --conf DIR, --dns-txt NAME or --dns-template PATTERN.",
  );
}

export function namesLiveCluster(values: { namenode?: unknown; "bootstrap-server"?: unknown }) {
  return (values.namenode ?? values["bootstrap-server"]) !== undefined;
}

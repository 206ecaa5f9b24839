import type { Context } from "../context";
import { workersFile } from "./host-list";
import { type SourceValues, withoutCluster } from "./options";

const FLAGS = ["table", "script", "hosts", "report", "brokers", "command-config"] as const;

/** The files that a command's flags have it read, with those that `--conf` leads to. */
export async function inputFiles(
  context: Context,
  values: SourceValues & Partial<Record<(typeof FLAGS)[number], string>>,
): Promise<(string | undefined)[]> {
  const named = FLAGS.map((flag) => values[flag]);
  const { conf } = withoutCluster(values);
  if (conf === undefined) return named;
  const { configuredMapping, readConfiguration } = await import("@topo/resolvers");
  const mapped = await readConfiguration(conf, { cwd: context.cwd, env: context.env })
    .then(configuredMapping)
    // A bad configuration is refused where it is used, so that an audit records its failure.
    .catch(() => undefined);
  const file = mapped?.kind === "none" ? undefined : mapped?.file;
  return [...named, file, workersFile(context, conf)];
}

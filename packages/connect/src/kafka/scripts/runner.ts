import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { TopoError } from "@topo/core";
import { runTool } from "../../tool";
import type { ConnectOptions } from "../cluster";
import { type Action, CLUSTER, notAllowed } from "../rights";
import type { Properties } from "../settings/properties";
import { DEFAULT_TIMEOUT, inParts } from "../shared";

/** Kafka's scripts try for a minute before they say why they failed. */
const PATIENCE = 3 * DEFAULT_TIMEOUT;
const FAILURE = /^(?:Error|Exception|Failed)\b|^[\w.$]+(?:Exception|Error): /;
const REFUSAL =
  /(?:Cluster|Topic) ?Authorization(?:Exception| failed)|needs \w+ permission|not authorized/i;
const NO_TICKET = /client is being asked for a password|Krb5LoginModule\.\w+\(/;
const HIDDEN_SETTING = /All sensitive broker config entries must be specified/;

/** Runs Kafka's scripts with the cluster's address and the login, and says why one failed. */
export function scriptRunner(options: ConnectOptions, properties?: Properties) {
  const { bootstrapServer, commandConfig, timeout = PATIENCE, cwd, env = process.env } = options;
  const isOnPath = (name: string) =>
    (env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));
  // Confluent's and Homebrew's scripts have no ending.
  const scriptOf = (name: string) =>
    isOnPath(`kafka-${name}`) ? `kafka-${name}` : `kafka-${name}.sh`;

  async function run(
    action: Action,
    name: string,
    args: readonly string[],
    command: string[] = [],
  ) {
    const script = scriptOf(name);
    const flag = { "leader-election": "--admin.config", cluster: "--config" }[name];
    const login = commandConfig === undefined ? [] : [flag ?? "--command-config", commandConfig];
    const all = [...command, "--bootstrap-server", bootstrapServer, ...login, ...args];
    const { status, stdout, stderr } = await runTool(script, all, { timeout, cwd, env });
    if (status === 0) return stdout;
    const output = `${stdout}\n${stderr}`.trim();
    const entity = args.includes("--entity-name") && args[args.indexOf("--entity-name") + 1];
    if (REFUSAL.test(output)) {
      const topics = entity ? `topic ${entity}` : "every topic";
      throw notAllowed([action, /Topic ?Authorization/i.test(output) ? topics : CLUSTER]);
    }
    if (HIDDEN_SETTING.test(output)) {
      const message = `${script} cannot change the throttles of broker ${entity}: before Kafka 4.0 it fails on a broker with a hidden dynamic setting, such as a password (KAFKA-16181). Put the scripts of Kafka 4.0 or later on the PATH; they work with older brokers too.`;
      throw new TopoError("invalid-setting", message);
    }
    const lines = output.split("\n");
    const cause = lines.findLast((line) => line.startsWith("Caused by: "));
    const said = cause ?? lines.find((line) => FAILURE.test(line)) ?? lines.at(-1)!;
    const cure = NO_TICKET.test(output)
      ? "Run kinit, or check the keytab and the principal in `commandConfig`."
      : "Check the cluster, `bootstrapServer` and `commandConfig`.";
    const shown = properties?.conceal(said) ?? said;
    const message = `${script} failed: "${shown.slice(0, 300)}". ${cure}`;
    const isLasting = /(?:InvalidConfiguration|PolicyViolation|LogDirNotFound)Exception/.test(said);
    throw new TopoError(isLasting ? "invalid-setting" : "script-failed", message);
  }

  /** The last of `args` takes a JSON file. */
  async function runWith(action: Action, name: string, args: readonly string[], json: object) {
    const folder = await mkdtemp(join(tmpdir(), "topo-"));
    try {
      const file = join(folder, "request.json");
      await writeFile(file, JSON.stringify({ version: 1, ...json }));
      await run(action, name, [...args, file]);
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  async function runOn(
    action: Action,
    name: string,
    args: readonly string[],
    all: readonly object[],
  ) {
    await inParts(all, (partitions) => runWith(action, name, args, { partitions }));
  }

  return { has: (name: string) => isOnPath(scriptOf(name)), run, runWith, runOn };
}

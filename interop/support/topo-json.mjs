import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const TOPO = fileURLToPath(new URL("../../packages/cli/bin/topo.cjs", import.meta.url));

/** Runs the built command on a text as its standard input, with `--json`, and parses the result. */
export function topoJson(args, input) {
  const options = { input, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [TOPO, ...args, "--json"],
    options,
  );
  if (status !== 0 && status !== 1) throw new Error(`topo ${args.join(" ")}: ${stderr}`);
  return { exit: status, ...JSON.parse(stdout) };
}

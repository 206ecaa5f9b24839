// Builds the command when npm installs this repository from a git URL.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { build, install, root } from "./workspace.mjs";

/**
 * While it prepares a global git install, npm 11 links the global folder to its temporary clone,
 * unpacks through that link and then deletes the clone. An empty folder in its place survives.
 */
function replaceLinkToClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix) return;
  const target = join(prefix, "lib", "node_modules", "topo");
  if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}

// `pnpm install` would start this script again, without end. The marker and --ignore-scripts prevent it.
const startedByPnpm = process.env.npm_config_user_agent?.startsWith("pnpm/");
if (!process.env.TOPO_BOOTSTRAP && !startedByPnpm) {
  if (process.env._PACOTE_NO_PREPARE_) replaceLinkToClone();
  install();
  build("@topo/cli");
}

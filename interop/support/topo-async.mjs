import { execFile } from "node:child_process";
import { repositoryPath } from "./manual.mjs";

/** Runs the built command while this process goes on serving. `json` is its output, if that is JSON. */
export function topo(args, env = process.env, onNews = (_text) => {}) {
  const command = [repositoryPath("packages/cli/bin/topo.cjs"), ...args];
  return new Promise((done) => {
    execFile(process.execPath, command, { env }, (error, stdout, stderr) => {
      const json = stdout.startsWith("{") ? JSON.parse(stdout) : undefined;
      done({ status: error?.code ?? 0, stdout, stderr, json });
    }).stderr?.on("data", onNews);
  });
}

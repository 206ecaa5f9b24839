import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { TopoError } from "@topo/core";

export interface CommandOptions {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Gets each line of output with its host in front, and once where the output is kept. */
  onLine(line: string): void;
  onStart?(host: string, pid: number): void;
}

/** Settles when the command has ended. The signal ends the waiting, but never the command. */
export type HostCommand = (
  host: string,
  variables: Readonly<Record<string, string>>,
  signal?: AbortSignal,
) => Promise<void>;

const FOLLOW_MS = 200;

/**
 * Runs the operator's shell command for a host, which is in `TOPO_HOST` and never in its text. Cut
 * off halfway, it could leave a server down. So it has a session of its own, and writes to a file,
 * where a pipe would break when this process ends.
 */
export function hostCommand(
  command: string,
  { cwd, env = process.env, onLine, onStart }: CommandOptions,
): HostCommand {
  let folder: string | undefined;
  let runs = 0;
  function newLog(host: string) {
    try {
      if (folder === undefined) {
        folder = mkdtempSync(join(env.TMPDIR ?? tmpdir(), "topo-exec-"));
        onLine(`The command's output is kept in ${folder}.`);
      }
      const file = join(folder, `${++runs}-${host}.log`);
      return { file, descriptor: openSync(file, "a+") };
    } catch (cause) {
      const message = `It was not run, as its output cannot be kept: ${(cause as Error).message}`;
      throw new TopoError("cannot-write", message, { cause });
    }
  }

  return async (host, variables, signal) => {
    // A server chooses its own name, and ssh would take one with a dash first for an option.
    if (!/^[\w:][\w.:%-]*$/.test(host))
      throw new TopoError("invalid-name", `"${host}" is not a host name, so it is not passed on.`);
    const { file, descriptor } = newLog(host);
    const child = spawn(command, {
      shell: true,
      detached: true,
      cwd,
      env: { ...env, ...variables, TOPO_HOST: host },
      stdio: ["ignore", descriptor, descriptor],
    });
    if (child.pid !== undefined) onStart?.(host, child.pid);
    const follow = follower(descriptor, (line) => onLine(`${host}: ${line}`));
    const timer = setInterval(follow, FOLLOW_MS);
    try {
      const [status, killer] = await once(child, "exit", { signal }).catch((cause: Error) => {
        if (!signal?.aborted) throw new TopoError("script-failed", cause.message, { cause });
        const message = `It goes on as process ${child.pid}, and writes to ${file}.`;
        throw new TopoError("script-timeout", message);
      });
      if (status !== 0)
        throw new TopoError("script-failed", `It ended with ${killer ?? `status ${status}`}.`);
    } finally {
      clearInterval(timer);
      follow(true);
      closeSync(descriptor);
      child.unref();
    }
  };
}

/** Each call passes on the lines that a file has gained. */
function follower(descriptor: number, onLine: (line: string) => void) {
  const buffer = Buffer.alloc(2 ** 16);
  const decoder = new StringDecoder();
  let position = 0;
  let unfinished = "";
  return (isLast = false) => {
    for (let size = buffer.length; size === buffer.length; position += size) {
      size = readSync(descriptor, buffer, { position });
      const lines = (unfinished + decoder.write(buffer.subarray(0, size))).split(/\r\n|[\r\n]/);
      unfinished = lines.pop()!;
      for (const line of lines) onLine(line);
    }
    if (isLast && unfinished !== "") onLine(unfinished);
  };
}

import { readdir, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { TopoError } from "@topo/core";

const LOCK = /^topo-lock-(\d+)@(.*)$/;
/** Those that this process holds. Any other with its id was left by an earlier one. */
const held = new Set<string>();

export function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/**
 * Does some work as the only topo in a folder. Each writes a file of its own before it looks for
 * others', so two never both go on, and one that was killed is in nobody's way.
 */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const host = encodeURIComponent(hostname());
  const own = join(path, `topo-lock-${process.pid}@${host}`);
  const refuse = (file: string, who: string) => {
    const message = `Another topo (${who}) is at work in this folder. Wait for it, or stop it. If it has ended, delete this file.`;
    return new TopoError("file-exists", message, { file });
  };
  if (held.has(own)) throw refuse(own, "in this process");
  held.add(own);
  try {
    await writeFile(own, "").catch((cause: Error) => {
      const message = `Cannot write to the plan's folder: ${cause.message}`;
      throw new TopoError("cannot-write", message, { file: path, cause });
    });
    for (const name of await readdir(path)) {
      const [, pid, where] = LOCK.exec(name) ?? [];
      const file = join(path, name);
      if (pid === undefined || file === own) continue;
      if (where !== host || isRunning(Number(pid)))
        throw refuse(file, `process ${pid} on ${where}`);
      await rm(file, { force: true });
    }
    return await work();
  } finally {
    await rm(own, { force: true });
    held.delete(own);
  }
}

// Watching polls, because change events miss NFS and swapped symbolic links, and never say when a
// writer is done.
import { stat } from "node:fs/promises";

/** A file's bytes, or why it cannot be read. */
type Content = Buffer | Error;

/** Some file systems keep times to two seconds, so a younger file may change with no sign. */
const TIMESTAMP_STEP_MS = 2000;

/** Gives a function that looks at a file, and passes on what two looks in a row have found. */
export function settledChanges(
  path: string,
  read: () => Promise<Buffer>,
  onSettled: (content: Content) => Promise<void>,
): () => Promise<void> {
  let last: { stamp: string; content: Content; since: number } | undefined;
  let atRest = false;
  return async () => {
    const stamp = await stampOf(path);
    if (atRest && stamp === last?.stamp) return;
    const content = await read().catch((error: Error) => error);
    const isUntouched = stamp === last?.stamp && stamp === (await stampOf(path));
    if (last && isUntouched && isSameContent(content, last.content)) {
      atRest = !(content instanceof Error) && performance.now() - last.since > TIMESTAMP_STEP_MS;
      await onSettled(last.content);
    } else {
      last = { stamp, content, since: performance.now() };
      atRest = false;
    }
  };
}

/** Runs a task again and again with a pause between runs, until the returned function is called. */
export function repeat(task: () => Promise<void>, pause: number): () => void {
  let isStopped = false;
  const timer = setTimeout(() => task().finally(() => isStopped || timer.refresh()), pause).unref();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

export function isSameContent(a: Content, b: Content): boolean {
  if (a instanceof Error) return b instanceof Error && a.message === b.message;
  return !(b instanceof Error) && a.equals(b);
}

function stampOf(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino, size, ctimeNs }) => `${dev} ${ino} ${size} ${ctimeNs}`,
    () => "absent",
  );
}

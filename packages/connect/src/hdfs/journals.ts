import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import type { WebAccess } from "./http";
import type { JournalNode } from "./name-node";
import { checked, jsonText, readBean } from "./pages";

const JOURNALS = v.object({
  NameJournalStatus: jsonText(v.array(v.object({ manager: v.string(), stream: v.string() }))),
});

/** Far longer than a JournalNode that is well takes over one write. */
const CATCH_UP_MS = 500;

/** `QJM to [192.0.2.1:8485, …]` names them, and `192.0.2.1:8485 (Written txid 7 …` tells how each is. */
function progressIn({ NameJournalStatus }: v.InferOutput<typeof JOURNALS>) {
  return NameJournalStatus.flatMap(({ manager, stream }) =>
    (/^QJM to \[(.*)\]/.exec(manager)?.[1]?.split(", ") ?? []).map((name) => {
      const own = stream.split(/, |\n/).find((part) => part.startsWith(`${name} (`)) ?? "";
      const written = /Written txid (\d+)/.exec(own)?.[1];
      return {
        name,
        written: Number(written ?? 0),
        lag: Number(/\((\d+) txns/.exec(own)?.[1] ?? 0),
        isOut: written === undefined || /re-sync|never written/.test(own),
      };
    }),
  );
}

/**
 * A write needs only a majority, so on a busy cluster the slowest JournalNode often trails by one.
 * It is behind if a second look finds that it has not yet written what it lacked at the first.
 */
export async function journalNodesOf(
  origin: string,
  info: unknown,
  access: WebAccess,
): Promise<JournalNode[]> {
  const first = progressIn(checked(JOURNALS, info, origin, "NameNodeInfo"));
  let later = first;
  if (first.some(({ lag, isOut }) => lag > 0 && !isOut)) {
    await sleep(CATCH_UP_MS);
    later = progressIn(await readBean(origin, "NameNodeInfo", JOURNALS, access));
  }
  return first.map(({ name, written, lag }, at) => {
    const now = later[at];
    return { name, written, isBehind: !now || now.isOut || now.written < written + lag };
  });
}

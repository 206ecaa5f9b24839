import type { Answer } from "../parts/answer";
import type { PickedHost } from "../state/picks";

/** What a step answers when a host that it needs has left the table. */
export function lostPick({ name, role }: PickedHost): Answer {
  return {
    headline: `Pick ${role} again`,
    detail: `${name.value} is no longer in the table. Click another host.`,
  };
}

import type { Problem } from "@topo/audit";
import { adminStateIn, formSetBy, readHostsFile, setAdminState } from "@topo/inventory";
import { someOf } from "topo-internal";
import type { Goal, Host } from "./goal";
import { problem } from "./problems";
import { type Answer, FILE_STATES } from "./standing";

/** The form of file that a NameNode reads, and where it has it. */
export function fileOf({ setting }: Answer) {
  const form = formSetBy(setting);
  return { form, path: setting(form === "json" ? "dfs.hosts" : "dfs.hosts.exclude") } as const;
}

export interface Edit {
  readonly file: string;
  readonly content: Uint8Array;
  readonly hosts: readonly Host[];
  /** The time of day, and when maintenance ends, in milliseconds since 1970. */
  readonly time: number;
  readonly until: number | undefined;
}

/**
 * The file's text with these hosts in the goal's state. A refresh carries out all that a file says,
 * so it is a problem if the file would change any host besides the plan's.
 */
export function edited(goal: Goal, answers: readonly Answer[], edit: Edit) {
  const { file, content, hosts, time, until } = edit;
  const actives = answers.filter(({ state }) => state === "active");
  const nodes = (actives.length > 0 ? actives : answers).flatMap(({ dataNodes }) => dataNodes);
  const cluster = [...new Map(nodes.map((node) => [node.address, node])).values()];
  const { form } = fileOf(answers[0]!);
  // Delivered there, the file would replace one that the NameNode could then no longer read.
  const odd = answers.find((one) => fileOf(one).form !== form);
  if (odd) {
    const message = `Of ${answers[0]!.name} and ${odd.name}, one reads plain lists and the other JSON, so no one file serves both. Give them the same dfs.namenode.hosts.provider.classname, or leave out \`hostsFile\` and change each file by hand.`;
    return { text: Buffer.from(content).toString(), problems: [problem("file-differs", message)] };
  }
  const text = setAdminState(content, { hosts, state: goal.state, until, cluster, file, form });
  const parsed = readHostsFile(text, { file, form });
  const ours = new Set(goal.stages.flat().map(({ address }) => address));
  const changes = nodes.flatMap((node) => {
    const matters = node.isLive || node.adminState === "In Maintenance";
    if (!matters || ours.has(node.address)) return [];
    const state = adminStateIn(parsed, node, time);
    if (state === FILE_STATES[node.adminState]) return [];
    return `${node.hostname} (${state ? `to ${state}` : "it would be shut out"})`;
  });
  const message = `A refresh with ${file} would also change hosts that are not in the plan: ${someOf([...new Set(changes)])}. Give the ${form === "json" ? "hosts" : "exclude"} file that the NameNodes run on, which names each host by its address or the NameNode's name for it. If that change is meant, refresh it by hand first.`;
  const problems: Problem[] = changes.length > 0 ? [problem("file-differs", message)] : [];
  return { text, problems };
}

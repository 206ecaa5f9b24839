// Each batch goes through four phases: plan it, confirm that the plan holds, restart, elect.
import type { CodeOf, Problem } from "@topo/audit";
import { someOf } from "topo-internal";
import type { Decision, Timing } from "../loop/index";
import { type LivePlan, notSeenAgain, type Pulse } from "./cluster";
import { type Host, hostsOf, nextBatch, problem } from "./next-batch";
import { type Comeback, comebackOf, follow, setback, unheard } from "./proof";

type Phase =
  | { readonly name: "plan" }
  | { readonly name: "confirm"; readonly hosts: readonly Host[]; readonly planned: Pulse }
  | {
      readonly name: "restart";
      readonly hosts: readonly Host[];
      /** The hosts that are not back, with a comeback for each of their servers. */
      readonly away: ReadonlyMap<Host, readonly Comeback[]>;
    }
  | { readonly name: "elect"; readonly hosts: readonly Host[] }
  | { readonly name: "finish"; readonly planned: Pulse };
type PhaseOf<Name> = Extract<Phase, { name: Name }>;

export interface Memory {
  readonly phase: Phase;
  /** The hosts of each batch that were proved to be back. */
  readonly batches: readonly (readonly Host[])[];
  /** The servers that some plan has had to restart. */
  readonly planned: ReadonlySet<string>;
  /** The quorum members that were in sync before a machine of their quorum stopped. */
  readonly voters: ReadonlySet<string>;
}

export interface Seen {
  readonly pulse: Pulse;
  /** In the phase `plan`: the plan, and a pulse from before it. */
  readonly planning?: { readonly plan: LivePlan; readonly before: Pulse };
  /** The hosts whose commands had ended before the pulse, and whether well. */
  readonly ended: ReadonlyMap<string, boolean>;
  /** What has gone wrong with a command, or with noting a host. */
  readonly failures: readonly string[];
}

export type Action =
  | { readonly kind: "start"; readonly hosts: readonly Host[]; readonly batch: number }
  | { readonly kind: "note"; readonly host: Host }
  | { readonly kind: "elect"; readonly servers: readonly string[] };

export interface Request {
  readonly trustExec: boolean;
  /** The servers that were left out from the start, and those of them that must be up at the end. */
  readonly done: readonly string[];
  readonly restarted: readonly string[];
}

type Next = Decision<Memory, Action>;

const REPLAN_MS = 5000;
const ELECTION_MS = 60_000;

export const FIRST_MEMORY: Memory = {
  phase: { name: "plan" },
  batches: [],
  planned: new Set(),
  voters: new Set(),
};

export const serversIn = (hosts: readonly Host[]) => hosts.flatMap(({ servers }) => servers);

const naming = (
  code: CodeOf<typeof problem>,
  words: string,
  names: readonly string[],
): Problem[] => (names.length > 0 ? [problem(code, `${words} ${someOf(names)}.`)] : []);

export function decide(request: Request, seen: Seen, memory: Memory, timing: Timing): Next {
  const { phase } = memory;
  switch (phase.name) {
    case "plan":
      return plan(request, seen, memory, timing);
    case "confirm":
      return confirm(request, seen, memory, phase);
    case "restart":
      return restart(seen, memory, phase);
    case "elect":
      return elect(seen, memory, phase, timing);
    case "finish":
      return finish(request, seen, memory, phase);
  }
}

function plan(request: Request, { planning, pulse }: Seen, last: Memory, timing: Timing): Next {
  const { plan, before } = planning!;
  const toRestart = serversIn(hostsOf(plan, [...plan.batches.flat(), ...plan.blocked]));
  const memory = { ...last, planned: new Set([...last.planned, ...toRestart]) };
  // A long read, such as fsck, gets as long a rest.
  const wait = (problems: Problem[]) => ({
    memory,
    problems,
    pause: Math.max(REPLAN_MS, problems[0]?.lasting ? 0 : timing.lookTook),
  });
  const { hosts, obstacle } = nextBatch(plan);
  if (obstacle) return wait([obstacle]);
  // Reading every replica can take long, so the cluster is asked whether the plan still holds.
  const change = setback({ ...before, servers: plan.servers, laggards: plan.laggards }, pulse);
  if (change) return wait([problem("setback", change)]);
  if (hosts) return { memory: { ...memory, phase: { name: "confirm", hosts, planned: pulse } } };

  const back = new Set([...request.restarted, ...serversIn(memory.batches.flat())]);
  const owed = [...memory.planned].filter((name) => !back.has(name));
  if (owed.length > 0) return wait(naming("down", "Down, and not yet restarted:", owed));
  const missed = [...plan.servers]
    .filter(([name, { isUp }]) => !isUp && !back.has(name) && !request.done.includes(name))
    .map(([name]) => name);
  if (missed.length > 0) {
    const message = `Down, and so not restarted: ${someOf(missed)}. Start them and run this again, or name them in \`done\`.`;
    return wait([problem("not-restarted", message)]);
  }
  return { memory: { ...memory, phase: { name: "finish", planned: pulse } } };
}

/** Starts the batch once all that it relies on has shown that it is alive. */
function confirm(
  { trustExec }: Request,
  { pulse }: Seen,
  memory: Memory,
  { hosts, planned }: PhaseOf<"confirm">,
): Next {
  const change = setback(planned, pulse);
  if (change) return replan(memory, change);
  const votes = hosts.some(({ votes }) => votes);
  const voters = votes ? notSeenAgain(planned.voters, pulse.voters) : [];
  const unseen = voters.find((name) => !planned.voters[name]);
  if (unseen && !trustExec) {
    const message = `This route cannot show that ${unseen} is in sync. Check the quorum in the command, and add \`trustExec\`.`;
    return { memory, problems: [problem("cannot-prove", message)] };
  }
  const silent = [...unheard(planned, pulse), ...voters.filter((name) => planned.voters[name])];
  if (silent.length > 0) return { memory, problems: silence(silent) };

  const comebacks = ({ servers }: Host) =>
    servers.map((name) => comebackOf(pulse.servers.get(name)!, trustExec));
  const inSync = Object.keys(pulse.voters).filter((name) => votes && pulse.voters[name]);
  return {
    memory: {
      ...memory,
      phase: { name: "restart", hosts, away: new Map(hosts.map((one) => [one, comebacks(one)])) },
      batches: [...memory.batches, []],
      voters: new Set([...memory.voters, ...inSync]),
    },
    actions: [{ kind: "start", hosts, batch: memory.batches.length + 1 }],
    hasAdvanced: true,
  };
}

const silence = (names: readonly string[]) =>
  naming("silent", "There is no new sign of life from", names);

const replan = (memory: Memory, message: string): Next => ({
  memory: { ...memory, phase: { name: "plan" } },
  problems: [problem("setback", message)],
  pause: REPLAN_MS,
});

function restart({ pulse, ended, failures }: Seen, last: Memory, phase: PhaseOf<"restart">): Next {
  const away = new Map<Host, Comeback[]>();
  const back: Host[] = [];
  const lacks: string[] = [];
  for (const [host, before] of phase.away) {
    if (ended.get(host.name) === false) continue;
    const comebacks = before.map((comeback, at) =>
      follow(comeback, pulse.servers.get(host.servers[at]!), ended.has(host.name)),
    );
    const lack = comebacks.find(({ lack }) => lack)?.lack;
    if (lack) {
      away.set(host, comebacks);
      lacks.push(`${host.name} ${lack}`);
    } else back.push(host);
  }
  const problems: Problem[] = [];
  if (failures.length > 0) problems.push(problem("failed", failures.join(" ")));
  if (lacks.length > 0) problems.push(problem("not-back", `${someOf(lacks)}.`));
  // A host that is back is noted first, since that can fail too.
  const isOver = problems.length === 0 && back.length === 0;
  return {
    memory: {
      ...last,
      phase: isOver ? { name: "elect", hosts: phase.hosts } : { ...phase, away },
      batches: last.batches.with(-1, [...last.batches.at(-1)!, ...back]),
    },
    actions: back.map((host) => ({ kind: "note", host })),
    problems,
    isBusy: away.size > 0,
    hasAdvanced: isOver,
    pause: problems.length === 0 ? 0 : undefined,
  };
}

function elect({ pulse }: Seen, memory: Memory, { hosts }: PhaseOf<"elect">, timing: Timing): Next {
  const servers = serversIn(hosts);
  const left = servers.flatMap((name) => pulse.servers.get(name)?.unelected ?? []);
  if (left.length === 0)
    return { memory: { ...memory, phase: { name: "plan" } }, hasAdvanced: true, pause: 0 };
  const message = `The preferred leader does not lead ${someOf(left)}.`;
  return {
    memory,
    actions: [{ kind: "elect", servers }],
    problems: [problem(timing.idle > ELECTION_MS ? "cannot-elect" : "leaders", message)],
  };
}

/** No later batch checks on the last ones, so every server that was restarted must still be well. */
function finish(request: Request, { pulse }: Seen, memory: Memory, phase: PhaseOf<"finish">): Next {
  const restarted = [...new Set([...request.restarted, ...serversIn(memory.batches.flat())])];
  const down = restarted.filter((name) => !pulse.servers.get(name)?.isUp);
  if (down.length > 0) {
    const message = `Restarted, but down again: ${someOf(down)}. Start them, and run this again.`;
    return { memory, problems: [problem("down-again", message)] };
  }
  // Signs of life count from a pulse in which all were up.
  const change = setback(phase.planned, pulse);
  if (change || restarted.some((name) => !phase.planned.servers.get(name)?.isUp))
    return replan(memory, change ?? "A host has only just come back.");
  const behind = [
    ...restarted.filter((name) => pulse.servers.get(name)!.behind?.length),
    ...[...memory.voters].filter((name) => !pulse.voters[name]),
  ];
  const problems = [
    ...naming("not-back", "Not back in sync:", behind),
    ...silence(unheard(phase.planned, pulse)),
  ];
  return { memory, problems, isDone: true };
}

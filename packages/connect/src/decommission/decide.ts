import type { Problem } from "@topo/audit";
import { someOf } from "topo-internal";
import type { Decision, Timing } from "../loop/index";
import type { Goal, Host } from "./goal";
import { edited, fileOf } from "./hosts-file";
import { problem } from "./problems";
import { marked, paceLimits, progressOf, wasTaken } from "./progress";
import { causesFound, causesOf, downHosts, GRACE, notTaken, patienceFor, undone } from "./stalls";
import {
  type Answer,
  answersOf,
  isLeaving,
  otherChanges,
  type Standing,
  servingIn,
  silentNameNodes,
  standingsOf,
  unreadyNameNodes,
  unregistered,
} from "./standing";
import type { Action, Memory, Question, Seen } from "./state";

type Step = Decision<Memory, Action>;

/** One poll, as it bears on the first stage that is not done, or else on the last. */
interface Position extends Timing {
  readonly goal: Goal;
  readonly seen: Seen;
  readonly answers: readonly Answer[];
  readonly stage: number;
  /** Of this stage and the earlier ones. */
  readonly hosts: readonly Host[];
  readonly standings: readonly Standing[];
  readonly lastQuestion: Question | undefined;
}

function positionOf(goal: Goal, seen: Seen, { question }: Memory, timing: Timing): Position {
  const answers = answersOf(seen.nameNodes);
  const all = standingsOf(goal, answers);
  const pending = new Set(all.filter(({ isDone }) => !isDone).map(({ host }) => host));
  const first = goal.stages.findIndex((hosts) => hosts.some((host) => pending.has(host)));
  const stage = first + 1 || goal.stages.length;
  const hosts = new Set(goal.stages.slice(0, stage).flat());
  const standings = all.filter(({ host }) => hosts.has(host));
  return {
    ...timing,
    goal,
    seen,
    answers,
    stage,
    hosts: [...hosts],
    standings,
    lastQuestion: question,
  };
}

/** The next step of a decommission, of maintenance, or of their rollback. `wait` is the run's limit. */
export function decide(goal: Goal, wait: number, seen: Seen, before: Memory, timing: Timing): Step {
  const position = positionOf(goal, seen, before, timing);
  const { answers, hosts, standings } = position;
  const { marks, hasAdvanced } = marked(before.marks, standings, timing.now);
  const advancedAt = hasAdvanced ? timing.now : before.advancedAt;
  const memory = { ...before, marks, advancedAt, question: undefined };
  const isRollback = goal.state === "NORMAL";
  const doubts = [
    ...silentNameNodes(seen.nameNodes),
    ...(isRollback ? [] : unreadyNameNodes(answers)),
    ...unregistered(hosts, answers, standings),
  ];
  const faults = [...(seen.failure ? [seen.failure] : []), ...otherChanges(goal, standings)];
  if (seen.file && seen.time >= (memory.until ?? Infinity)) {
    const message =
      "The time for the maintenance has run out, so the NameNodes end it. Make a plan with a longer `maintenanceSeconds`.";
    faults.push(problem("maintenance-expired", message));
  }
  // A rollback is for an unwell cluster too, so it does what it can.
  const mayChange = doubts.length === 0 || (isRollback && answers.length > 0);
  const step: Step =
    faults.length > 0
      ? { memory, problems: faults }
      : ((mayChange ? (begin(position, memory) ?? change(position, memory)) : undefined) ??
        watch(position, memory, doubts.length === 0, wait));
  return {
    ...step,
    problems: [...doubts, ...(step.problems ?? [])],
    hasAdvanced: hasAdvanced || step.hasAdvanced,
  };
}

/** Has fsck answer a question, and again from time to time while the answer is no. */
function ask(
  position: Position,
  memory: Memory,
  topic: Question["topic"],
  hosts: readonly Host[],
): Step {
  const { stage, seen, answers, now, lastQuestion: last } = position;
  const { finding } = seen;
  const key = `${topic} ${topic === "stall" ? memory.advancedAt : stage}`;
  const serving = servingIn(answers);
  const stands = last?.key === key && last.serving.every((address) => serving.has(address));
  const problems = stands && finding?.question === last ? finding.obstacles : undefined;
  const isResting = finding?.question.topic === topic && now < finding.expires;
  // A stall is looked into only once.
  if (problems && (problems.length === 0 || topic === "stall" || isResting))
    return { memory: { ...memory, question: last }, problems };
  if (topic === "stall" && isResting) return { memory };
  const question = { topic, key, hosts, serving: [...serving] };
  const isNew = !memory.asked.includes(key);
  return {
    memory: { ...memory, question, asked: isNew ? [...memory.asked, key] : memory.asked },
    actions: [{ type: "ask", question }],
    problems,
    // On a large cluster fsck alone may outlast the limit on waiting.
    hasAdvanced: isNew,
  };
}

/** Begins a stage once it is known that it can finish. */
function begin(position: Position, memory: Memory): Step | undefined {
  const { goal, seen, answers, stage, standings } = position;
  if (stage <= memory.begun) return undefined;
  const { state, stages, window } = goal;
  const hosts = stages[stage - 1]!;
  const untaken = standings.filter(({ isTaken }) => !isTaken);
  const until = memory.until ?? (window && seen.time + window);
  // The edit is part of this step, so that it rests on the same look as the answer from fsck.
  const edit = change(position, { ...memory, until });
  if (edit?.problems) return { memory, problems: edit.problems };
  if (state === "NORMAL") {
    const cure =
      "Start its DataNode first: if maintenance ended now, all its blocks would be copied.";
    const problems = goal.change === "maintenance" ? downHosts(untaken, cure) : [];
    if (problems.length > 0) return { memory, problems };
  } else if (untaken.length > 0) {
    const step = ask(position, memory, "begin", hosts);
    if (step.problems?.length !== 0) return step;
  }
  const nameNodes = answers
    .filter((one) => untaken.some(({ nameNode }) => nameNode === one))
    .map((one) => ({ host: one.host, path: fileOf(one).path }));
  const { form } = fileOf(answers[0]!);
  return {
    memory: { ...memory, begun: stage, until, advancedAt: position.now },
    actions: [
      {
        type: "begin",
        stage: { stage, stages: stages.length, hosts, state, until, form, nameNodes },
      },
      ...(edit?.actions ?? []),
    ],
    hasAdvanced: true,
    pause: 0,
  };
}

function editAt({ goal, seen, answers, hosts }: Position, { until }: Memory) {
  const { name: file, content } = seen.file!;
  return edited(goal, answers, { file, content, hosts, until, time: seen.time });
}

/**
 * Each NameNode gets each stage once in a run, even if it shows the change already: a run that was
 * killed may have left another file there. A change that is undone is not fought over.
 */
function change(position: Position, memory: Memory): Step | undefined {
  const { seen, answers, stage } = position;
  const nameNodes = answers.filter(({ name }) => (seen.refreshed.get(name) ?? 0) < stage);
  if (!seen.file || nameNodes.length === 0) return undefined;
  const { text, problems } = editAt(position, memory);
  if (problems.length > 0) return { memory, problems };
  const actions = [{ type: "change", stage, text, nameNodes }] as const;
  return { memory, actions, pause: 0 };
}

/** The NameNodes keep a change that has left the file, but only until the next refresh. */
function lostEdit(position: Position, memory: Memory): Problem[] {
  const { file, written } = position.seen;
  const text = file && Buffer.from(file.content).toString();
  if (!file || text === written || editAt(position, memory).text === text) return [];
  const hosts = someOf(position.hosts.map(({ label }) => label));
  const message = `${file.name} has been changed back for ${hosts}, so the next refresh would undo the change. If a tool such as Puppet or Ambari owns that file, make the change there. Otherwise run this again.`;
  return [problem("undone", message)];
}

/** `isSure`: every NameNode answers, is ready, and lists the hosts. */
function watch(position: Position, memory: Memory, isSure: boolean, wait: number): Step {
  const { goal, seen, stage, standings, hosts, now } = position;
  const told = standings.filter(({ nameNode }) =>
    seen.file ? (seen.refreshed.get(nameNode.name) ?? 0) >= stage : stage <= memory.begun,
  );
  if (told.length === 0) return { memory };
  const pending = told.filter(({ isDone }) => !isDone);
  const untaken = pending.filter(({ isTaken }) => !isTaken);
  const leaving = pending.filter(({ isTaken, node }) => isTaken && isLeaving(node));
  const patience = Math.min(patienceFor(pending), wait / 2);
  const overdue = now - memory.advancedAt - patience;
  const isStalled = overdue >= 0;
  // An operator who makes the change by hand needs some time for it.
  const isDue = seen.file !== undefined || isStalled;
  const problems = [
    ...undone(untaken.filter((one) => wasTaken(memory.marks, one))),
    ...notTaken(
      untaken.filter((one) => isDue && !wasTaken(memory.marks, one)),
      !!seen.file,
    ),
    ...lostEdit(position, memory),
    ...downHosts(
      goal.state === "NORMAL" ? pending : leaving,
      "Start its DataNode, or this may never finish.",
    ),
  ];
  if (pending.length === 0 && problems.length === 0 && isSure) {
    if (goal.state === "NORMAL") return { memory, isDone: true };
    const step = ask(position, memory, "stop", hosts);
    return { ...step, isDone: step.problems?.length === 0 };
  }
  if (leaving.length === 0) return { memory, problems };

  const current = standings.filter(({ host }) => goal.stages[stage - 1]!.includes(host));
  const progress = {
    type: "progress",
    progress: progressOf(stage, memory.marks, current, isStalled),
  } as const;
  // A large cluster's JMX page is megabytes long, and its counts seldom change.
  const pause = patience >= 60_000 ? 5000 : undefined;
  if (isStalled && isSure && leaving.every(({ isUp }) => isUp)) {
    const step = explain(position, memory, leaving, overdue);
    const actions = [progress, ...(step.actions ?? [])];
    return { ...step, actions, pause, problems: [...problems, ...(step.problems ?? [])] };
  }
  const [advice] = memory.hasNamedPace ? [] : paceLimits(memory.marks, leaving);
  return {
    memory: { ...memory, hasNamedPace: memory.hasNamedPace || advice !== undefined },
    actions: advice ? [progress, { type: "advise", advice }] : [progress],
    problems,
    pause,
  };
}

/** What JMX tells comes first, as fsck may take long. */
function explain(
  position: Position,
  memory: Memory,
  leaving: readonly Standing[],
  overdue: number,
): Step {
  const causes = causesOf(leaving);
  const stuck = leaving.filter(({ nameNode, node }) =>
    nameNode.state === "active" ? node.blocksLeft : node.inOpenFiles,
  );
  if (causes.length > 0 && (stuck.length === 0 || overdue < GRACE))
    return { memory, problems: causes };
  const step = ask(position, memory, "stall", [...new Set(leaving.map(({ host }) => host))]);
  const found = step.problems ? causesFound(leaving, step.problems) : [];
  const isExplained = ({ code }: Problem) => code !== "no-headway" || causes.length === 0;
  return { ...step, problems: [...causes, ...found.filter(isExplained)] };
}

// Stands in for Kafka's command-line tools: node fake-kafka.mjs STATE.json TOOL ARGUMENT…
// The wording is that of Kafka 4.4.0. A copy ends at the second --verify that meets it.
import { readFileSync, writeFileSync } from "node:fs";

const [stateFile, tool, ...args] = process.argv.slice(2);
const state = JSON.parse(readFileSync(stateFile, "utf8"));
const { partitions, brokers } = state;
const has = (flag) => args.includes(flag);
const valueAfter = (flag) => args[args.indexOf(flag) + 1];
const without = (ids, dropped) => ids.filter((id) => !dropped.includes(id));
const isUp = (id) => id in brokers;

function entriesIn(flag) {
  return JSON.parse(readFileSync(valueAfter(flag), "utf8")).partitions.map((entry) => {
    const name = `${entry.topic}-${entry.partition}`;
    return { name, now: partitions[name], wanted: entry.replicas };
  });
}

function fail(message) {
  console.log(message);
  process.exitCode = 1;
}

function describe() {
  for (const [name, { replicas, target, lagging = [], leader }] of Object.entries(partitions)) {
    const [, topic, number] = /(.*)-(\d+)/.exec(name);
    const configs = `min.insync.replicas=${state.minIsr ?? 1}`;
    const count = Object.keys(partitions).filter((other) => other.startsWith(`${topic}-`)).length;
    if (number === "0")
      console.log(
        `Topic: ${topic}\tPartitionCount: ${count}\tReplicationFactor: 3\tConfigs: ${configs}`,
      );
    const all = target ? [...target, ...without(replicas, target)] : replicas;
    const moving = target
      ? `\tAdding Replicas: ${without(target, replicas)}\tRemoving Replicas: ${without(replicas, target)}`
      : "";
    const inSync = without(replicas, lagging).filter(isUp);
    console.log(
      `\tTopic: ${topic}\tPartition: ${number}\tLeader: ${leader ?? inSync[0] ?? "none"}\tReplicas: ${all}\tIsr: ${inSync}${moving}\tElr: \tLastKnownElr: `,
    );
  }
}

function execute(entries) {
  if (!has("--additional") && Object.values(partitions).some(({ target }) => target)) {
    return fail("Cannot execute because there is an existing partition assignment.");
  }
  const down = entries.flatMap(({ wanted }) => wanted).find((id) => !isUp(id));
  if (down) return fail(`Error: Unknown broker id ${down}`);
  if (has("--throttle")) {
    state.throttle = Number(valueAfter("--throttle"));
    if (!entries.every(({ now }) => now.replicas.every(isUp))) {
      return fail("Error: Timed out waiting for a node assignment. Call: incrementalAlterConfigs");
    }
  }
  for (const { now, wanted } of entries) {
    now.leader ??= now.replicas.find(isUp);
    if (without(wanted, now.replicas).length === 0) now.replicas = wanted;
    else Object.assign(now, { target: wanted, polls: 0 });
  }
  state.throttles.push(state.throttle ?? null);
  console.log("Successfully started partition reassignments");
}

function liftThrottle() {
  if (has("--preserve-throttles") || Object.values(partitions).some(({ target }) => target)) return;
  delete state.throttle;
  console.log("Clearing broker-level throttles on brokers 1");
}

function verify(entries) {
  for (const { name, now, wanted } of entries) {
    if (now.target && ++now.polls > 1)
      Object.assign(now, { replicas: now.target, target: undefined });
    if (now.target) console.log(`Reassignment of partition ${name} is still in progress.`);
    else if (`${now.replicas}` === `${wanted}`)
      console.log(`Reassignment of partition ${name} is completed.`);
    else
      console.log(
        `There is no active reassignment of partition ${name}, but replica set is ${now.replicas} rather than ${wanted}.`,
      );
  }
  liftThrottle();
}

function cancel(entries) {
  for (const { now } of entries.filter(({ now }) => now.target)) {
    const kept = now.target.filter((id) => now.replicas.includes(id));
    Object.assign(now, { replicas: [...kept, ...without(now.replicas, kept)], target: undefined });
  }
  liftThrottle();
}

if (tool === "topics") describe();
else if (tool === "broker-api-versions") {
  for (const [id, rack] of Object.entries(brokers)) {
    console.log(`k${id}.example:9092 (id: ${id} rack: ${rack} isFenced: false) -> (\n)`);
  }
} else if (tool === "leader-election") {
  for (const { now } of entriesIn("--path-to-json-file")) now.leader = now.replicas[0];
} else {
  const action = has("--execute") ? execute : has("--verify") ? verify : cancel;
  action(entriesIn("--reassignment-json-file"));
}
// The script that called ends here, as it would if its terminal closed.
if (--state.callsUntilStop === 0) process.kill(process.ppid, "SIGHUP");
writeFileSync(stateFile, JSON.stringify(state));

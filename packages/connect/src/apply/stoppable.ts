import { brokerList, kafkaSource, mayStop, type Problem, type StoredPlan } from "@topo/audit";
import type { KafkaReader } from "../kafka/cluster";
import { readKafka } from "../kafka/read";
import { problemFrom } from "../loop/index";
import { placedBy } from "../quorum-aliases";
import { problemOf } from "./problems";
import { without } from "./view";

/** Those of the drained brokers that may stop, as `topo audit --fail` would say, and why not the rest. */
export async function stoppable(
  cluster: KafkaReader,
  { drained, aliases = [] }: StoredPlan,
): Promise<{ ids: number[]; reasons: Problem[] }> {
  if (drained.length === 0) return { ids: [], reasons: [] };
  try {
    const { options, snapshot, logDirs, quorums } = await readKafka(cluster);
    const machines = aliases.map(({ id, names }) => ({ server: `${id}`, names }));
    const placed = quorums.map((quorum) => placedBy(machines, quorum));
    const input = kafkaSource(snapshot, { logDirs, quorums: placed });
    const listed = drained.filter((id) => snapshot.brokers.some((broker) => broker.id === id));
    const dead = without(drained, listed);
    // Kafka does not tell the host of a dead broker, so a controller could share its machine.
    const members = quorums.flatMap(({ hosts }) => hosts);
    const areBrokers = members.every((name) => /^\d+$/.test(name)) && !quorums[0]?.unread;
    const asked = areBrokers ? drained : listed;
    // A fenced broker's own controller may still vote.
    const standIns = dead.map((id) => ({ id, host: `broker-${id}`, port: 9092, fault: "fenced" }));
    const brokers = brokerList([...snapshot.brokers, ...standIns]);
    const ask = async (ids: readonly number[]) =>
      ids.length > 0 ? mayStop(input, ids.map(String), { ...options, brokers }) : undefined;
    const { safe = true, obstacles = [], keepOn = [] } = (await ask(asked)) ?? {};
    const rest = without(asked, keepOn.map(Number));
    const ids = safe ? [...asked] : (await ask(rest))?.safe ? rest : [];

    const roles = [
      ...ids.flatMap((id) =>
        members.includes(`${id}`) ? `broker ${id} is also a controller` : [],
      ),
      ...without(dead, asked).map(
        (id) => `broker ${id} is down, but its machine may run a controller`,
      ),
    ];
    const again =
      dead.length > 0
        ? "To ask again, run topo apply on this folder again."
        : `To ask again, with a table if need be: topo audit --fail ${listed.join(" ")}`;
    const objections = obstacles.map((each) => ({ ...each, message: `${each.message} ${again}` }));
    const advice = "Before you remove a controller for good, replace it in its quorum.";
    return { ids, reasons: [...objections, ...problemOf("controller", roles, advice)] };
  } catch (error) {
    const { code, message } = problemFrom(error);
    const unread = `Whether the drained brokers may stop could not be read; run this again. ${message}`;
    return { ids: [], reasons: [{ code, message: unread }] };
  }
}

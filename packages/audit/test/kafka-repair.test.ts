import { expect, test } from "vitest";
import { dice } from "./random-cluster";
import { brokersIn, repair, topicText } from "./support";

test("the reassignment spreads every partition, keeps leaders, and moves the fewest", async () => {
  for (let seed = 0; seed < 200; seed++) {
    const { below, some } = dice(seed);
    const racks = Array.from({ length: 2 + below(6) }, () => `r${below(4)}`);
    const ids = racks.map((_, at) => at + 1);
    const before = Array.from({ length: 5 }, () => some(ids, 1 + below(4)));
    const brokers = await brokersIn(racks);
    const plan = await repair(topicText(before.map((replicas) => [replicas])), { brokers });
    const racksOf = (replicas) => new Set(replicas.map((id) => racks[id - 1])).size;
    for (const [at, replicas] of before.entries()) {
      const after = plan.reassignment?.partitions.find(
        ({ partition }) => partition === at,
      )?.replicas;
      const short = Math.min(replicas.length, racksOf(ids)) - racksOf(replicas);
      expect(after === undefined).toBe(short === 0);
      if (!after) continue;
      expect([after[0], new Set(after).size]).toEqual([replicas[0], replicas.length]);
      expect(after.filter((id) => !replicas.includes(id))).toHaveLength(short);
      expect(racksOf(after)).toBe(racksOf(replicas) + short);
    }
  }
});

test("of two replicas in a rack, the one that lags is moved", async () => {
  const brokers = await brokersIn(["a", "b", "b", "c"]);
  for (const [inSync, replicas] of [
    [
      [1, 2],
      [1, 2, 4],
    ],
    [
      [1, 3],
      [1, 4, 3],
    ],
  ]) {
    const { reassignment } = await repair(topicText([[[1, 2, 3], inSync]]), { brokers });
    expect(reassignment).toEqual({
      version: 1,
      partitions: [{ topic: "t", partition: 0, replicas }],
    });
  }
});

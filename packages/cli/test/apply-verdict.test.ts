import { expect, test } from "vitest";
import { applyVerdict } from "../src/views/apply";

test("an emptied disk comes with what Kafka's list of its logs cannot show", () => {
  const verdict = (mayPull) => applyVerdict({ done: true, mayStop: [], mayPull }, false).join("\n");
  expect(verdict([{ broker: 4, path: "/d1" }])).toMatch(
    /\/d1 of broker 4 holds no replica.*\n.*no other log directory, and no __cluster_metadata-0/,
  );
  expect(verdict([])).toBe("All stages are done.");
});

import { test } from "vitest";
import { NetworkTopology } from "../src/index";
import { checkAgainstModel } from "./support/model";

test.each([1, 2, 3])("agrees with a brute-force model under churn at depth %i", (depth) => {
  checkAgainstModel(NetworkTopology, { depth, levelsBelowRack: 0 });
});

import { describe } from "vitest";
import { POLICY_NAMES } from "../src/index";
import { policyContract } from "./policy-contract";

const SKIPS = {
  "rack-blind": { "keeps replicas out of one node group": "it does not see the tree" },
};

describe.each(POLICY_NAMES)("%s", (name) => policyContract(name, SKIPS[name]));

describe("a policy of the user's", () => {
  policyContract((topology) => ({
    name: "two-per-rack",
    spread: (replicas) => ({ depth: topology.rackDepth, distinct: Math.ceil(replicas / 2) }),
    fill: (draft) => draft.add(draft.writer),
  }));
});

import { usageError } from "../arguments";
import { defineCommand } from "../command";

export const command = defineCommand({
  usage: "",
  operands: { min: 0, max: 0 },
  description: "",
  options: {},
  examples: [],
  async run() {
    throw usageError("topo check is not built yet.");
  },
});

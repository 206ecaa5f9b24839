import { defineCommand } from "../command";

export const command = defineCommand({
  usage: "",
  operands: { min: 0, max: 0 },
  description: "Show the tree.",
  options: {},
  examples: [],
  async run() {
    return 0;
  },
});

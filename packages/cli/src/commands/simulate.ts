import { POLICY_NAMES, simulate } from "@topo/placement";
import { counted } from "topo-internal";
import { choiceOption, hostsOption, numberOption } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { policyOptions, settingsOf } from "../policy-options";
import { loadTree, treeOptions } from "../sources/tree";
import { simulationLines } from "../views/simulation";

const MEBIBYTE = 2 ** 20;

export const command = defineCommand({
  usage: "",
  operands: { min: 0, max: 0 },
  description: [
    "Compares placement policies by writing the same simulated blocks under each. It shows traffic",
    "between racks and data centres, balance, task locality, and the blocks lost in a failure.",
  ].join("\n"),
  options: {
    policy: { value: "NAMES", multiple: true, help: `${POLICY_NAMES.join(", ")} (default all)` },
    blocks: {
      value: "N",
      help: "Blocks to write (default 100 for each host, but from 10,000 to 200,000)",
    },
    ...policyOptions,
    "block-size": { value: "MIB", help: "The size of a block in MiB (default 128)" },
    failing: {
      value: "PERCENT",
      help: "The percentage of hosts that fail at once (default 1); at least --replicas hosts fail",
    },
    seed: { value: "N", help: "The random seed; change it to simulate other blocks (default 1)" },
    ...jsonOption,
    ...treeOptions,
  },
  examples: [
    "topo simulate --table topology.data",
    "topo simulate --table topology.data --policy hdfs,copyset --blocks 1000000 --failing 2",
    "topo simulate --table topology.data --spread data-centre --json",
  ],
  async run(context, values) {
    const named = hostsOption(values.policy ?? []).map(
      (name) => choiceOption("policy", name, POLICY_NAMES)!,
    );
    const policies = named.length > 0 ? named : POLICY_NAMES;
    const mebibytes = numberOption("block-size", values["block-size"], { min: 1, max: MEBIBYTE });
    const percent = numberOption("failing", values.failing?.replace(/%$/, ""), {
      max: 100,
      whole: false,
    });
    // Only the tree is kept, so that a large table's memory is free for the simulation.
    const { topology, settings } = await loadTree(context, values).then((loaded) => ({
      topology: loaded.topology,
      settings: settingsOf(loaded, values, policies),
    }));
    const simulation = simulate(topology, {
      ...settings,
      policies,
      blocks: numberOption("blocks", values.blocks, { min: 1 }),
      seed: numberOption("seed", values.seed, { min: Number.MIN_SAFE_INTEGER }),
      blockSize: mebibytes && mebibytes * MEBIBYTE,
      failing: percent && percent / 100,
      onProgress: (done) => context.progress(`Simulating: ${Math.floor(done * 100)}%`),
    });
    for (const { policy, shortBlocks, shortfall } of simulation.policies) {
      if (!shortfall) continue;
      context.warn(`${policy}: ${counted(shortBlocks, "block")} fell short. ${shortfall.message}`);
    }
    if (values.json) await context.printJson(simulation);
    else await context.print(simulationLines(simulation, context.colors));
    return 0;
  },
});

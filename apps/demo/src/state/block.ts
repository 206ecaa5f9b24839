import { computed, signal } from "@preact/signals";
import { pipelineHops } from "@topo/placement";
import { Job } from "../work/job";
import { tree, treeText } from "./drawn";
import { step, writer } from "./picks";
import { policy, setting } from "./policy";

/** Both the seed of the block's random choices and its key. */
export const blockNumber = signal(1);

const isShown = computed(() => step.value === "write" || step.value === "read");

export const placing = new Job("placeBlock", () => {
  if (!isShown.value || !setting.value || !writer.host.value) return undefined;
  const choices = {
    policy: policy.value,
    writer: writer.host.value.name,
    block: blockNumber.value,
  };
  return { ...setting.value, ...choices };
});

/** The block that the Write step places and the Read step reads. */
export const block = computed(() => {
  const { input, result } = placing.state.value;
  if (!result || !tree.value || input?.treeText !== treeText.value) return undefined;
  const find = (name: string) => tree.value!.require(name);
  const hops = pipelineHops(tree.value, input!.writer, result.names).map((hop) => ({
    ...hop,
    from: find(hop.from),
    to: find(hop.to),
  }));
  const { names, shortfall } = result;
  return { writer: find(input!.writer), hosts: names.map(find), hops, shortfall };
});

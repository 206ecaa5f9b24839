import {
  assessFailure,
  createPolicy,
  generateWorkload,
  type PolicyName,
  seededRandom,
  simulate,
  type Workload,
} from "@topo/placement";
import type { ReportProgress } from "./messages";
import { type Tree, treeFromText } from "./tree-text";

export interface Setting {
  readonly treeText: string;
  readonly replicas: number;
  readonly spreadDepth: number | undefined;
}

// A click changes little of a job's input, so the costly parts are kept for the next run.
let last: { treeText: string; tree: Tree; workloads: Map<string, Workload> } | undefined;

function restore(treeText: string) {
  if (last?.treeText !== treeText) {
    last = { treeText, tree: treeFromText(treeText), workloads: new Map() };
  }
  return last;
}

export function placeBlock(input: Setting & { policy: PolicyName; writer: string; block: number }) {
  const { treeText, replicas, spreadDepth, writer, block } = input;
  const options = { spreadDepth, random: seededRandom(block) };
  const policy = createPolicy(input.policy, restore(treeText).tree, options);
  const { hosts, shortfall } = policy.choose({ replicas, writer, key: block });
  return { names: hosts.map(({ name }) => name), shortfall };
}

export function failWorkloads(
  input: Setting & { policies: readonly PolicyName[]; fail: readonly string[] },
  report: ReportProgress,
) {
  const { treeText, replicas, spreadDepth, policies, fail } = input;
  const { tree, workloads } = restore(treeText);
  return policies.map((policy, index) => {
    const key = `${policy} ${replicas} ${spreadDepth}`;
    const onProgress = (done: number) => report((index + done) / policies.length);
    const workload =
      workloads.get(key) ?? generateWorkload(tree, { policy, replicas, spreadDepth, onProgress });
    workloads.set(key, workload);
    const { blocks, shortfall } = workload;
    return { policy, blocks, shortfall, ...assessFailure(tree, workload, fail) };
  });
}

export function compare({ treeText, replicas, spreadDepth }: Setting, onProgress: ReportProgress) {
  return simulate(restore(treeText).tree, { replicas, spreadDepth, onProgress });
}

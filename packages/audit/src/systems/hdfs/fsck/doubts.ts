import { type Problems, problemCodes } from "../../../model/problem";
import { type Cause, LINE_DOUBTS } from "../../../sources/doubts";

/** What a listing may hide. Each takes the files, blocks or lines behind the doubt. */
export const FSCK_DOUBTS = {
  ...LINE_DOUBTS,
  "unlisted-open-files": (count: string) =>
    `fsck left out the files that are being written (${count}). Run fsck again with -openforwrite.`,
  "unlisted-open-blocks": (files: string) =>
    `fsck does not show which hosts hold the last block of these open files: ${files}. Stop their writers, or close each file with "hdfs debug recoverLease -path FILE". Then run fsck again.`,
  "hidden-replicas": (blocks: string) =>
    `fsck calls these blocks missing, but they may have replicas that it does not list, such as on a decommissioning host: ${blocks}. Wait until decommissioning and writing have finished, then run fsck again.`,
  "silent-name-service": (names: string) =>
    `The Router got no listing from ${names}, so the blocks there are unknown. Run fsck again when every name service answers.`,
  "single-name-service": (name: string) =>
    `The Router listed only the name service ${name}. It skips, without saying so, any that has no active NameNode. If the cluster has no other, run fsck on that NameNode instead.`,
};

export const fsckProblem = problemCodes<keyof typeof FSCK_DOUBTS>({
  "failed-run": "passing",
  "unknown-line": "passing",
  "unlisted-open-files": "lasting",
  "unlisted-open-blocks": "passing",
  "hidden-replicas": "passing",
  "silent-name-service": "passing",
  "single-name-service": "lasting",
});

export type FsckDoubts = Problems<keyof typeof FSCK_DOUBTS, Cause>;

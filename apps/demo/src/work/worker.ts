import { audit, openFile } from "./file-jobs";
import { compare, failWorkloads, placeBlock } from "./placement-jobs";
import { checkTable } from "./table-jobs";

const jobs = { audit, checkTable, compare, failWorkloads, openFile, placeBlock };

export type Jobs = typeof jobs;

/** A job calls this with the share of its work that is done, from 0 to 1. */
export type Report = (share: number) => void;

export interface JobError {
  readonly message: string;
  readonly code?: string;
}

export type Reply = { progress: number } | { result: unknown } | { error: JobError };

const send = (reply: Reply) => postMessage(reply);

addEventListener("message", async ({ data }: MessageEvent<{ name: keyof Jobs; input: never }>) => {
  const job: (input: never, report: Report) => unknown = jobs[data.name];
  try {
    send({ result: await job(data.input, (progress) => send({ progress })) });
  } catch (error) {
    const { message, code } = error as JobError;
    send({ error: { message, code } });
  }
});

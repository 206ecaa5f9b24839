/** A job calls this with the share of its work that is done, from 0 to 1. */
export type ReportProgress = (share: number) => void;

export interface JobError {
  readonly message: string;
  readonly code?: string;
}

/** What the worker sends to the page. */
export type Reply = { progress: number } | { result: unknown } | { error: JobError };

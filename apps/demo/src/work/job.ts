import { batch, effect, signal } from "@preact/signals";
import type { JobError, Reply } from "./messages";
import type { Jobs } from "./worker";

type Input<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];

export interface JobState<Name extends keyof Jobs> {
  /** What `result` or `error` answers. While the job is busy, these three are the last run's. */
  readonly input?: Input<Name>;
  readonly result?: Awaited<ReturnType<Jobs[Name]>>;
  readonly error?: JobError;
}

/** An outdated run gets this long to end, since a worker that lives on keeps what it has built. */
const GRACE_MS = 250;

/** Runs one of the worker's jobs off the main thread, anew whenever its input changes. */
export class Job<Name extends keyof Jobs> {
  readonly state = signal<JobState<Name>>({});
  readonly busy = signal(false);
  /** From 0 to 1, once the job has reported any. */
  readonly progress = signal<number | undefined>(undefined);
  readonly #name: Name;
  #worker: Worker | undefined;
  #wanted: Input<Name> | undefined;
  #running: Input<Name> | undefined;
  #grace: number | undefined;

  /** `input` reads signals. When it gives `undefined`, the job stops and forgets its answer. */
  constructor(name: Name, input: () => Input<Name> | undefined) {
    this.#name = name;
    effect(() => {
      this.#wanted = input();
      this.busy.value = this.#wanted !== undefined;
      this.progress.value = undefined;
      if (this.#wanted === undefined) this.state.value = {};
      if (this.#running === undefined) this.#runWanted();
      else this.#grace ??= setTimeout(() => this.#abandon(), GRACE_MS);
    });
  }

  #runWanted(): void {
    clearTimeout(this.#grace);
    this.#grace = undefined;
    this.#running = this.#wanted;
    if (this.#running === undefined) return;
    this.#worker ??= this.#newWorker();
    this.#worker.postMessage({ name: this.#name, input: this.#running });
  }

  /** A busy worker reads no messages, so ending it is the only way to stop it. */
  #abandon(): void {
    this.#endWorker();
    this.#runWanted();
  }

  #newWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = () => {
      this.#endWorker();
      const message =
        "The page could not run its worker. Check that it is still served, and reload.";
      this.#receive({ error: { message } });
    };
    return worker;
  }

  #endWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #receive(reply: Reply): void {
    const input = this.#running;
    const isWanted = input === this.#wanted;
    if ("progress" in reply) {
      if (isWanted) this.progress.value = reply.progress;
      return;
    }
    if (isWanted) this.#wanted = undefined;
    this.#runWanted();
    if (!isWanted) return;
    batch(() => {
      this.busy.value = false;
      this.state.value = { input, ...reply } as JobState<Name>;
    });
  }
}

import { resolve } from "node:path";
import picocolors from "picocolors";
import { printable } from "topo-internal";
import { withFlags } from "./flags";
import type { Input, Io, Output } from "./io";
import { jsonLines } from "./json-lines";

const WRITE_SIZE = 1 << 16;
const PROGRESS_INTERVAL_MS = 100;

export type Colors = ReturnType<typeof picocolors.createColors>;

/** What a command may touch. Results go to standard output, all else to standard error. */
export class Context {
  readonly cwd: string;
  readonly env: NonNullable<Io["env"]>;
  readonly signal: AbortSignal | undefined;
  /** For standard output; they do nothing unless it is a terminal. */
  readonly colors: Colors;
  readonly #io: Io;
  readonly #ownsProcess: boolean;
  readonly #stdout: Output;
  #progressLines = 0;
  #progressAt = Date.now();

  constructor(io: Io, { ownsProcess = false } = {}) {
    this.#ownsProcess = ownsProcess;
    this.#io = io;
    this.#stdout = io.stdout ?? process.stdout;
    this.cwd = io.cwd ?? process.cwd();
    this.env = io.env ?? process.env;
    this.signal = io.signal;
    this.colors = this.#colorsFor(this.#stdout);
  }

  // Node opens these streams at first use, which takes time that most runs need not spend.
  get stdin(): Input {
    return this.#io.stdin ?? process.stdin;
  }

  /** Whether a person reads standard output. */
  get isTerminal(): boolean {
    return this.#stdout.isTTY === true;
  }

  get showsProgress(): boolean {
    return this.#stderr.isTTY === true;
  }

  /** Whether a person would see a question, and could answer it. */
  get canAsk(): boolean {
    return this.stdin.isTTY === true && this.showsProgress;
  }

  get #stderr(): Output {
    return this.#io.stderr ?? process.stderr;
  }

  /** A file that the user named, as a path that does not depend on the process's directory. */
  path(file: string): string {
    return resolve(this.cwd, file);
  }

  /** V8 lets a heap grow fourfold between collections, which is too much once it is a large one. */
  async collectGarbageSooner(): Promise<void> {
    if (this.#ownsProcess)
      (await import("node:v8")).setFlagsFromString("--heap-growing-percent=25");
  }

  /**
   * Aborts at the first Ctrl-C, SIGTERM or SIGHUP, or when standard error is closed, so that a
   * command can tidy up. A second Ctrl-C or SIGTERM ends the process, after `lastWords`.
   */
  interruption(lastWords?: () => void): AbortSignal | undefined {
    if (!this.#ownsProcess) return this.signal;
    const controller = new AbortController();
    const abort = () => controller.abort();
    // A terminal that closes sends SIGHUP more than once, and fails every write.
    process.on("SIGHUP", abort);
    process.stderr.on("error", abort);
    let signals = 0;
    for (const name of ["SIGINT", "SIGTERM"]) {
      process.on(name, () => {
        if (++signals === 1) return abort();
        lastWords?.();
        process.exit(1);
      });
    }
    return controller.signal;
  }

  async write(text: string): Promise<void> {
    this.clearProgress();
    const stdout = this.#stdout;
    if (stdout.write(text) !== false || !stdout.once) return;
    await new Promise<void>((drained) => stdout.once?.("drain", drained));
  }

  /** Takes lines as the reader is ready for them, so a generator's output is never held whole. */
  async print(lines: Iterable<string>): Promise<void> {
    let pending = "";
    for (const line of lines) {
      pending += `${line}\n`;
      if (pending.length < WRITE_SIZE) continue;
      await this.write(pending);
      pending = "";
    }
    if (pending !== "") await this.write(pending);
  }

  printJson(value: unknown): Promise<void> {
    return this.print(jsonLines(value));
  }

  /** One line on standard error. */
  note(message: string): void {
    this.#report("", message);
  }

  /** Text on standard error that leaves its line open for an answer. */
  prompt(text: string): void {
    this.clearProgress();
    this.#stderr.write(printable(text));
  }

  warn(message: string): void {
    this.#report(`${this.#colorsFor(this.#stderr).yellow("warning:")} `, message);
  }

  error(message: string): void {
    this.#report(`${this.#colorsFor(this.#stderr).red("error:")} `, message);
  }

  /** Redraws some lines of status, on a terminal only. It may be called as often as is convenient. */
  progress(...lines: string[]): void {
    const now = Date.now();
    if (now - this.#progressAt < PROGRESS_INTERVAL_MS || !this.showsProgress) return;
    const width = (this.#stderr.columns || 80) - 1;
    if (this.#progressLines > 1) this.clearProgress();
    const cut = lines.map((line) => `${printable(line).slice(0, width)}\x1b[K`);
    this.#stderr.write(`\r${cut.join("\n")}`);
    this.#progressAt = now;
    this.#progressLines = lines.length;
  }

  clearProgress(): void {
    const above = "\x1b[A\x1b[K".repeat(Math.max(0, this.#progressLines - 1));
    if (this.#progressLines > 0) this.#stderr.write(`\r\x1b[K${above}`);
    this.#progressLines = 0;
  }

  #report(label: string, message: string): void {
    this.clearProgress();
    this.#stderr.write(`${label}${printable(withFlags(message))}\n`);
  }

  #colorsFor(output: Output): Colors {
    const wanted = !this.env.NO_COLOR && this.env.TERM !== "dumb";
    return picocolors.createColors(wanted && output.isTTY === true);
  }
}

import { remembered } from "topo-internal";

export interface BlockName {
  /** The path, topic or group. */
  readonly file: string;
  /** `blk_1073741825`, a partition's number or a record's id. */
  readonly block: string;
}

/** A doubt, a warning, an obstacle to a plan, or a fault that a repair leaves. */
export interface Problem<Code extends string = string> {
  readonly code: Code;
  /** Names the blocks or hosts concerned, and what would settle the matter. */
  readonly message: string;
  /** No waiting cures it: someone has to act. */
  readonly lasting?: true;
  /** How many blocks it concerns, and one or a few of them. */
  readonly blocks?: number;
  readonly example?: BlockName;
  readonly examples?: readonly BlockName[];
  readonly files?: readonly string[];
  readonly hosts?: readonly string[];
  /** The quorum that needs their machines, where that is the problem and no block is. */
  readonly quorum?: string;
  /** For each host: how many of its blocks are concerned, and one of them. */
  readonly byHost?: readonly { name: string; blocks: number; example: BlockName }[];
  /** The first line of a listing that raised it. */
  readonly line?: number;
}

/** A problem that is sure to have some of the details. */
export type ProblemWith<Detail extends keyof Problem> = Problem & Required<Pick<Problem, Detail>>;

type Details = Omit<Problem, "code" | "message" | "lasting">;

/** Declares one area's codes, each with whether waiting can cure it. Gives the maker of its problems. */
export function problemCodes<Code extends string>(courses: Record<Code, "passing" | "lasting">) {
  return <Given extends Details = Record<never, never>>(
    code: Code,
    message: string,
    details?: Given,
  ) =>
    ({
      code,
      message,
      ...(courses[code] === "lasting" && { lasting: true }),
      ...details,
    }) as Problem<Code> & Given;
}

/** The codes that a maker from `problemCodes` takes. */
export type CodeOf<Maker> = Maker extends (code: infer Code, message: string) => unknown
  ? Code
  : never;

/** The codes for a block's write quorum. */
export const QUORUM = {
  unknown: "unknown-min-isr",
  below: "below-min-isr",
  tooHigh: "min-isr-too-high",
} as const;

/** The unknowns that a block's health may depend on. */
export type LayoutDoubt =
  | "unplaced-hosts"
  | "unseen-racks"
  | "undependable-hosts"
  | "unverified-replicas"
  | "unknown-replication"
  | typeof QUORUM.unknown;

/** Why a block may be worse off than it looks, now or after a failure. */
export type Doubt = LayoutDoubt | "volatile-replicas" | typeof QUORUM.below;

/** Makes the problems that say why blocks keep a host from stopping. */
export const stopProblem = problemCodes({
  "data-loss": "lasting",
  missing: "lasting",
  "single-replica": "lasting",
  "keep-too-high": "lasting",
  "shared-host": "lasting",
  "no-host-name": "lasting",
  "unplaced-hosts": "lasting",
  "unseen-racks": "lasting",
  [QUORUM.unknown]: "lasting",
  [QUORUM.tooHigh]: "lasting",
  [QUORUM.below]: "passing",
  "too-few-replicas": "passing",
  "undependable-hosts": "passing",
  "unverified-replicas": "passing",
  "unknown-replication": "passing",
  "volatile-replicas": "passing",
});

/** Why a host cannot stop. */
export type StopObstacle =
  | "single-replica"
  | "too-few-replicas"
  | "keep-too-high"
  | "unverified-replicas"
  | "shared-host"
  | (typeof QUORUM)[keyof typeof QUORUM];

/** How many examples a problem keeps. */
export const EXAMPLES = 3;
/** The files that a problem names, so that memory does not grow with the listing. */
const MOST_FILES = 100_000;

/** All that has been found under one code. */
export class ProblemTally<Example = BlockName> {
  count = 0;
  fileCount = 0;
  readonly examples: Example[] = [];
  readonly files: string[] = [];
  /** By the host's id. */
  readonly hosts = new Map<number, { blocks: number; readonly example: Example }>();
  #lastFile: string | undefined;

  /** The blocks of a file come one after another. */
  addFile(file: string): void {
    if (this.#lastFile === file) return;
    this.#lastFile = file;
    if (this.fileCount++ < MOST_FILES) this.files.push(file);
  }

  addHost(host: number, example: () => Example): void {
    remembered(this.hosts, host, () => ({ blocks: 0, example: example() })).blocks++;
  }
}

/** Groups what goes wrong by code, however many blocks or lines raise it. */
export class Problems<Code extends string, Example = BlockName> {
  readonly #tallies = new Map<Code, ProblemTally<Example>>();

  /** `example` is called for the first few only. */
  add(code: Code, example: () => Example, count = 1): ProblemTally<Example> {
    const tally = remembered(this.#tallies, code, () => new ProblemTally<Example>());
    tally.count += count;
    if (tally.examples.length < EXAMPLES) tally.examples.push(example());
    return tally;
  }

  withdraw(code: Code): void {
    this.#tallies.delete(code);
  }

  /** One problem for each code, in the order of their first appearance. */
  list<Details extends Omit<Problem, "code">>(
    describe: (code: Code, tally: ProblemTally<Example>) => Details,
  ): (Details & { readonly code: Code })[] {
    return Array.from(this.#tallies, ([code, tally]) => ({ code, ...describe(code, tally) }));
  }
}

export function problemsThatApply<Code extends string>(
  entries: readonly [code: Code, applies: boolean, message: string][],
): Problem<Code>[] {
  return entries.filter(([, applies]) => applies).map(([code, , message]) => ({ code, message }));
}

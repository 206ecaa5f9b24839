import type { Problem } from "@topo/audit";
import type { NameNodeView } from "../hdfs/index";
import type { Goal, Host } from "./goal";
import type { HdfsProgress, Marks } from "./progress";
import type { Answer } from "./standing";

/** What only fsck can answer: may a stage begin, why has it stalled, and may the hosts stop? */
export interface Question {
  readonly topic: "begin" | "stall" | "stop";
  /** The same for a question that is put again. */
  readonly key: string;
  readonly hosts: readonly Host[];
  /** The DataNodes in service when it was put. The answer may rest on any of them. */
  readonly serving: readonly string[];
}

export interface Finding {
  readonly question: Question;
  readonly obstacles: readonly Problem[];
  /** When fsck may run again, so that it takes a small share of the NameNode's time. */
  readonly expires: number;
}

export interface Seen {
  readonly nameNodes: readonly NameNodeView[];
  /** The time of day, in milliseconds since 1970. */
  readonly time: number;
  /** Absent for a run that only watches. */
  readonly file?: { readonly name: string; readonly content: Uint8Array };
  /** What this run's actions have achieved. */
  readonly written?: string;
  readonly refreshed: ReadonlyMap<string, number>;
  readonly failure?: Problem;
  readonly finding?: Finding;
}

export interface Memory {
  /** The last stage that has begun. */
  readonly begun: number;
  /** When maintenance ends. */
  readonly until?: number;
  readonly marks: Marks;
  /** When the stage began, or last made headway. */
  readonly advancedAt: number;
  /** What the last poll needed to know. A poll that does not drops it, so no old answer is used. */
  readonly question?: Question;
  /** The keys of all questions so far. */
  readonly asked: readonly string[];
  readonly hasNamedPace?: boolean;
}

export const FIRST_MEMORY: Memory = { begun: 0, marks: new Map(), advancedAt: 0, asked: [] };

export interface HdfsStage {
  readonly stage: number;
  readonly stages: number;
  readonly hosts: readonly Host[];
  /** What the hosts file is to say of them. */
  readonly state: Goal["state"];
  readonly until?: number;
  readonly form: "plain" | "json";
  /** Those that have yet to take the change, and the file that each reads. */
  readonly nameNodes: readonly { readonly host: string; readonly path?: string }[];
}

export type Action =
  | { readonly type: "ask"; readonly question: Question }
  | { readonly type: "begin"; readonly stage: HdfsStage }
  | {
      readonly type: "change";
      readonly stage: number;
      readonly text: string;
      readonly nameNodes: readonly Answer[];
    }
  | { readonly type: "progress"; readonly progress: HdfsProgress }
  | { readonly type: "advise"; readonly advice: Problem };

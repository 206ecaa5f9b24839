import { Shapes } from "../audit/shapes";
import type { Survey } from "../audit/survey";
import type { Block, BlockSink, FileName } from "../listing/block";
import { textIn } from "../listing/bytes";
import type { BlockName } from "../report";
import { BlockRepair, type Step } from "./block-repair";
import { LeastLoaded } from "./least-loaded";
import type { Leftover, Move, Reassignment } from "./plan";

const LEFTOVER_REASONS: Readonly<Record<Leftover["code"], string>> = {
  missing: "Nothing is left to copy from. Bring back the hosts that held them.",
  "no-host": "Too few hosts or racks are in service, with room, to take them safely.",
  unclear: "fsck objects to them by a rule or a replica state that the listing does not show.",
  limit: "The plan reached its limit of moves. Apply it, then plan again.",
};

/** What a command needs to know of a file. */
export interface FileWork {
  readonly path: string;
  striped: boolean;
  /** The most replicas that any one of its blocks must move; 0 if none is misplaced. */
  misplaced: number;
  /** The most replicas that any of its blocks asks for; infinite if one is missing. */
  replication: number;
}

/** Plans each faulty block as it passes, in the second reading of the listings. */
export class Planner implements BlockSink {
  readonly moves: Move[] = [];
  readonly files: FileWork[] = [];
  readonly partitions: Reassignment["partitions"][number][] = [];
  readonly leftovers = new Map<Leftover["code"], Leftover & { blocks: number }>();
  readonly #survey: Survey;
  readonly #limit: number;
  readonly #isKafka: boolean;
  readonly #shapes: Shapes;
  readonly #loads: LeastLoaded;
  #file: FileWork = { path: "", striped: false, misplaced: 0, replication: 0 };

  constructor(survey: Survey, limit: number) {
    this.#survey = survey;
    this.#limit = limit;
    this.#isKafka = survey.listings[0]!.system === "kafka";
    this.#shapes = new Shapes(survey.fleet);
    this.#loads = new LeastLoaded(survey.targets);
  }

  file({ view, start, end }: FileName): void {
    this.#file = { path: textIn(view, start, end), striped: false, misplaced: 0, replication: 0 };
  }

  block(block: Block): void {
    if (block.open) return;
    const { rules, fleet } = this.#survey;
    const file = this.#file;
    const { shape } = this.#shapes.tallyOf(block);
    file.striped = block.striped;
    file.replication = Math.max(file.replication, shape.missing ? Infinity : shape.target);
    const least = rules.leastMoves(shape);
    const isMisplaced = rules.isMisReplicated(shape);
    const staysShort = !this.#isKafka && shape.copies + rules.copiesShort(shape) < shape.target;
    if (shape.missing) this.#leave(block, "missing");
    else if (least === 0 && staysShort) this.#leave(block, "no-host");
    else if (least === 0 && isMisplaced) this.#leave(block, "unclear");
    if (least === 0 && !isMisplaced) return;
    if (this.moves.length + least > this.#limit) {
      this.#leave(block, "limit");
      return;
    }
    const requirements = rules
      .requirements(shape)
      .flatMap(({ depth, distinct }) =>
        depth === undefined || shape.unknown > 0 ? [] : { depth, distinct },
      )
      .sort((a, b) => a.depth - b.depth);
    const repair = new BlockRepair(block, fleet.members, requirements, this.#loads);
    const hasCopies = repair.addCopies(rules.copiesShort(shape)) && !staysShort;
    // Kafka's first replica is the preferred leader.
    const isSpread = repair.spread(this.#isKafka ? 1 : 0);
    if (least > 0 && !(hasCopies && isSpread)) this.#leave(block, "no-host");
    if (isMisplaced) file.misplaced = Math.max(file.misplaced, repair.steps.length, 1);
    if (isMisplaced || repair.steps.length > 0) this.#record(block, repair);
  }

  #record(block: Block, { steps, replicas }: BlockRepair): void {
    if (this.files.at(-1) !== this.#file) this.files.push(this.#file);
    const name = this.#nameOf(block);
    for (const step of steps) this.moves.push(moveOf(name, step, block.replicaBytes()));
    if (!this.#isKafka || steps.length === 0) return;
    const ids = replicas.map(({ host }) => Number(host.name));
    this.partitions.push({ topic: name.file, partition: Number(name.block), replicas: ids });
  }

  #leave(block: Block, code: Leftover["code"]): void {
    const known = this.leftovers.get(code);
    if (known) known.blocks++;
    else {
      const message = LEFTOVER_REASONS[code];
      this.leftovers.set(code, { code, message, blocks: 1, example: this.#nameOf(block) });
    }
  }

  #nameOf(block: Block): BlockName {
    return { file: this.#file.path, block: block.name() };
  }
}

function moveOf({ file, block }: BlockName, { from, to, part }: Step, bytes: number): Move {
  const addition = part === undefined ? "copy" : "rebuild";
  const kind = from ? "move" : addition;
  return { file, block, kind, part, from: from?.name, to: to.name, toLocation: to.location, bytes };
}

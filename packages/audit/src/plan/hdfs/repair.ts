import { TopoError } from "@topo/core";
import { counted, someOf } from "topo-internal";
import { noticesThatApply } from "../../audit/notices";
import { type Shape, Shapes } from "../../audit/shapes";
import type { Survey } from "../../audit/survey";
import { type Block, type FileName, HEALTHY } from "../../listing/block";
import { textIn } from "../../listing/bytes";
import { Leftovers } from "../leftovers";
import { DEFAULT_LIMIT, type Move, type RepairOptions, type RepairPlan } from "../plan";
import type { Planner } from "../planner";
import { BlockMoves } from "./block-moves";
import { warningsFor } from "./deployment";
import { commandOf } from "./repair-script";
import { replicateSteps, SetrepSteps } from "./repair-steps";

const REASONS = {
  missing: "Nothing is left to copy from. Bring back the hosts that held them.",
  "no-host": "Too few hosts or racks are in service and have room for them.",
  unverified:
    "Whether they are well placed depends on a rack, a host or a replica whose state is unknown. Run topo audit to see which.",
  unclear:
    "fsck calls them mis-replicated because of a rule or a replica state that the listing does not show.",
  "no-command":
    "No safe command moves them. -setrep would wait in vain for a file that is open, erasure-coded, in a snapshot or short of hosts, or that has a block that is missing or on a host out of service.",
  limit: "The plan reached its limit of moves. Run it, then plan again.",
};

function hasOnlyGoodReplicas({ unverified, states, count }: Block): boolean {
  for (let index = 0; index < count; index++)
    if ((states[index]! & HEALTHY) !== HEALTHY) return false;
  return unverified === 0;
}

/** What the blocks of the current file have shown so far. */
class FileTally {
  isOpen = false;
  isStriped = false;
  /** `-setrep -w` waits until every block has exactly the replicas asked for. */
  canSettle: boolean;
  replication = Infinity;
  extra = 0;
  bytes = 0;
  misplaced = 0;
  example = "";

  constructor(readonly path: string) {
    // A snapshot is read-only.
    this.canSettle = !path.includes("/.snapshot/");
  }
}

/** Plans each faulty block as it passes, and keeps only the moves. */
export class HdfsRepair implements Planner<RepairPlan> {
  readonly #survey: Survey;
  readonly #options: RepairOptions;
  readonly #shapes: Shapes;
  readonly #blockMoves: BlockMoves;
  readonly #canReplicate: boolean;
  readonly #hasRacks: boolean;
  readonly #liveHosts: number;
  readonly #leftovers = new Leftovers(REASONS);
  readonly #moves: Move[] = [];
  readonly #files: string[] = [];
  readonly #toReplicate: string[] = [];
  readonly #openFiles = new Set<string>();
  readonly #setrep = new SetrepSteps();
  /** Erasure-coded files that need more moves than the NameNode will make. */
  readonly #crowded: string[] = [];
  #file = new FileTally("");
  #lowerBound = 0;
  #bytes = 0;
  /** The file at which the plan reached its limit. */
  #unplanned: string | undefined;

  constructor(survey: Survey, options: RepairOptions) {
    this.#survey = survey;
    this.#options = options;
    this.#shapes = new Shapes(survey.fleet);
    this.#blockMoves = new BlockMoves(survey);
    this.#canReplicate = survey.listings.every(({ canReplicate }) => canReplicate);
    this.#hasRacks = survey.fleet.hasRacks();
    this.#liveHosts = survey.targets.filter(({ state }) => state === "live").length;
    if (options.method === "replicate" && !this.#canReplicate) {
      const message =
        "This listing comes from a release without fsck -replicate, which came with Hadoop 3.3. Set `method` to setrep.";
      throw new TopoError("invalid-option", message);
    }
  }

  file({ view, start, end }: FileName): void {
    this.#endFile();
    this.#file = new FileTally(textIn(view, start, end));
  }

  block(block: Block): void {
    const file = this.#file;
    file.isOpen ||= block.fileOpen;
    if (block.open) return;
    const { shape } = this.#shapes.tallyOf(block);
    file.isStriped = block.striped;
    file.bytes += block.bytes;
    // Hadoop 2 does not list the replication, and a block with a surplus replica would overstate it.
    file.replication = Math.min(file.replication, shape.target);
    const fault = this.#plan(block, shape);
    if (fault) this.#leftovers.add(fault, () => ({ file: file.path, block: block.name() }));
    file.canSettle &&= hasOnlyGoodReplicas(block) && fault !== "missing" && fault !== "no-host";
  }

  /** Gives the reason, if the block keeps a fault. */
  #plan(block: Block, shape: Shape): keyof typeof REASONS | undefined {
    if (shape.missing) return "missing";
    const { rules } = this.#survey;
    const least = rules.leastMoves(shape);
    const verdict = rules.judge(shape);
    // With no rack known, a move to another upgrade domain could take the block off a rack.
    if (verdict === "mis-replicated" && !this.#hasRacks) return "unverified";
    const staysShort = shape.copies + rules.copiesShort(shape) < shape.target;
    if (least === 0) {
      if (verdict === "mis-replicated" && this.#unplanned === undefined) this.#misplaced(block, 1);
      if (staysShort) return "no-host";
      return verdict === "ok" ? undefined : verdict === "unverified" ? verdict : "unclear";
    }
    const { path } = this.#file;
    const mended = this.#unplanned === undefined && this.#blockMoves.of(path, block, shape);
    this.#lowerBound += Math.max(least, mended ? mended.lowerBound : 0);
    const { limit = DEFAULT_LIMIT } = this.#options;
    if (!mended || this.#moves.length + mended.moves.length > limit) {
      this.#unplanned ??= path;
      return "limit";
    }
    const { moves, obstacle, unverified } = mended;
    for (const move of moves) this.#moves.push(move);
    this.#bytes += moves.length * block.replicaBytes();
    if (moves.length > 0) this.#touch(this.#files);
    if (verdict === "mis-replicated") this.#misplaced(block, Math.max(1, moves.length));
    if (block.striped && moves.length > least) this.#touch(this.#crowded);
    if (obstacle === "unknown-rack" || obstacle === "lagging" || obstacle === "no-source") {
      return "unverified";
    }
    if (obstacle || staysShort || moves.length < least) return "no-host";
    return unverified || shape.unverified > 0 ? "unverified" : undefined;
  }

  #touch(paths: string[]): void {
    if (paths.at(-1) !== this.#file.path) paths.push(this.#file.path);
  }

  #misplaced(block: Block, moves: number): void {
    const file = this.#file;
    file.extra = Math.max(file.extra, moves);
    if (file.misplaced++ === 0) file.example = block.name();
    this.#touch(this.#files);
  }

  #endFile(): void {
    const { path, isOpen, isStriped, canSettle, replication, extra, bytes, misplaced, example } =
      this.#file;
    if (misplaced === 0) return;
    const raised = Math.min(replication + extra, this.#liveHosts);
    if (this.#canReplicate && (isStriped || this.#options.method !== "setrep")) {
      this.#toReplicate.push(path);
      if (isOpen) this.#openFiles.add(path);
    } else if (canSettle && !isOpen && !isStriped && raised > replication) {
      this.#setrep.add(path, { replication, raised, bytes });
    } else this.#leftovers.add("no-command", () => ({ file: path, block: example }), misplaced);
  }

  finish(): RepairPlan {
    this.#endFile();
    const { listings, targets } = this.#survey;
    const listedDepth = Math.max(
      ...listings.map(({ path = "" }) => path.match(/[^/]+/g)?.length ?? 0),
    );
    const steps = [
      ...replicateSteps(this.#toReplicate, this.#openFiles, {
        listedDepth,
        unplanned: this.#unplanned,
      }),
      ...this.#setrep.steps,
    ];
    const leftovers = this.#leftovers.list();
    const crowded = this.#crowded;
    return {
      complete: leftovers.length === 0,
      system: "hdfs",
      words: this.#survey.system.words,
      lowerBound: this.#lowerBound,
      bytes: this.#bytes,
      moves: this.#moves,
      files: this.#files,
      steps,
      // These repeat every path, so they are made only for a caller that reads them.
      get commands() {
        return steps.map(commandOf);
      },
      leftovers,
      warnings: [
        ...warningsFor(this.#survey, this.#options, steps.length > 0),
        ...noticesThatApply([
          [
            "uneven-parts",
            crowded.length > 0,
            `The NameNode stops moving an erasure-coded group once every rack has one part, so one rack may keep more parts than the group can lose. To get the even spread planned here, copy each file to a new name and rename it back. This concerns ${counted(crowded.length, "file")}: ${someOf(crowded)}.`,
          ],
          [
            "guessed-targets",
            this.#files.length > 0 && targets.some(({ state }) => state === "unlisted"),
            "Hosts that are only in the table are assumed to be live DataNodes. Add `status` to be sure.",
          ],
        ]),
      ],
    };
  }
}

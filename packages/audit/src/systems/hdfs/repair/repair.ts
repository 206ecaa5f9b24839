import { TopoError } from "@topo/core";
import { textIn } from "../../../bytes/bytes";
import { type Block, type BlockSink, type FileName, HEALTHY } from "../../../model/block";
import { someHosts } from "../../../model/host";
import { Problems, problemsThatApply } from "../../../model/problem";
import { DEFAULT_LIMIT, type Move } from "../../../plan/plan";
import { type Layout, Layouts } from "../../../scan/layouts";
import type { Scan } from "../../../scan/scan";
import type { HdfsBlock } from "../fsck/block";
import type { FsckSummary } from "../fsck/summary";
import { warningsFor } from "../plan/deployment";
import type { HdfsRepairOptions, HdfsRepairPlan } from "../plan/plan";
import { BlockMoves } from "./block-moves";
import { commandOf } from "./repair-script";
import { replicateSteps, SetrepSteps } from "./repair-steps";

const REASONS = {
  missing: "Nothing is left to copy from. Bring back the hosts that held them.",
  "no-host": "Too few hosts or racks are in service and have room for them.",
  maintenance:
    "They wait for hosts in maintenance, and the NameNode copies nothing meanwhile. End it with topo apply --rollback, or wait until it expires.",
  unverified:
    "Whether they are well placed depends on a rack, a host or a replica whose state is unknown. Run topo audit to see which.",
  unclear:
    "fsck calls them mis-replicated because of a rule or a replica state that the listing does not show.",
  "no-command":
    "No safe command moves them. -setrep would wait in vain for a file that is open, in a snapshot or short of hosts, or that has a block that is missing or on a host out of service.",
  rewrite:
    "The NameNode will not spread these erasure-coded groups far enough to survive a rack. Write their files again: copy each to a new name, and rename the copy.",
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
  needsRewrite = false;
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
export class HdfsRepair implements BlockSink {
  readonly #scan: Scan<FsckSummary>;
  readonly #options: HdfsRepairOptions;
  readonly #layouts: Layouts;
  readonly #blockMoves: BlockMoves;
  readonly #canReplicate: boolean;
  readonly #hasRacks: boolean;
  readonly #liveHosts: number;
  readonly #racks: number;
  readonly #leftovers = new Problems<keyof typeof REASONS>();
  readonly #moves: Move[] = [];
  readonly #files: string[] = [];
  readonly #toReplicate: string[] = [];
  readonly #openFiles = new Set<string>();
  readonly #setrep = new SetrepSteps();
  readonly #rewrite: string[] = [];
  #file = new FileTally("");
  #lowerBound = 0;
  /** The file at which the plan reached its limit. */
  #unplanned: string | undefined;

  constructor(scan: Scan<FsckSummary>, options: HdfsRepairOptions) {
    this.#scan = scan;
    this.#options = options;
    this.#layouts = new Layouts(scan.cluster);
    this.#blockMoves = new BlockMoves(scan);
    this.#canReplicate = scan.listings.every(({ canReplicate }) => canReplicate);
    this.#hasRacks = scan.cluster.hasRacks();
    this.#liveHosts = scan.targets.filter(({ state }) => state === "live").length;
    this.#racks = new Set(scan.targets.map(({ rack }) => rack)).size;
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

  block(block: HdfsBlock): void {
    const file = this.#file;
    file.isOpen ||= block.openFile !== undefined;
    if (block.open) return;
    const { layout } = this.#layouts.tallyOf(block);
    // The NameNode stops once each rack has one part. That is enough only with more racks than data parts.
    file.needsRewrite ||= this.#racks <= block.needed && this.#scan.rules.isCrowded(layout);
    file.isStriped = block.striped;
    file.bytes += block.bytes;
    // Hadoop 2 does not list the replication, and a block with a surplus replica would overstate it.
    file.replication = Math.min(file.replication, layout.target);
    const fault = this.#plan(block, layout);
    if (fault) this.#leftovers.add(fault, () => ({ file: file.path, block: block.name() }));
    file.canSettle &&= hasOnlyGoodReplicas(block) && fault !== "missing" && fault !== "no-host";
  }

  /** Gives the reason, if the block keeps a fault. */
  #plan(block: HdfsBlock, layout: Layout): keyof typeof REASONS | undefined {
    const { rules } = this.#scan;
    const least = rules.leastMoves(layout);
    if (least === 0 && rules.waitsForMaintenance(layout)) return "maintenance";
    if (layout.missing) return "missing";
    const verdict = rules.judge(layout);
    // With no rack known, a move to another upgrade domain could take the block off a rack.
    if (verdict === "mis-replicated" && !this.#hasRacks) return "unverified";
    const staysShort = layout.copies + rules.copiesShort(layout) < layout.target;
    if (least === 0) {
      if (verdict === "mis-replicated" && this.#unplanned === undefined) this.#misplaced(block, 1);
      if (staysShort) return "no-host";
      return verdict === "ok" ? undefined : verdict === "unverified" ? verdict : "unclear";
    }
    const { path } = this.#file;
    const mended = this.#unplanned === undefined && this.#blockMoves.of(path, block, layout);
    this.#lowerBound += Math.max(least, mended ? mended.lowerBound : 0);
    const { limit = DEFAULT_LIMIT } = this.#options;
    if (!mended || this.#moves.length + mended.moves.length > limit) {
      this.#unplanned ??= path;
      return "limit";
    }
    const { moves, obstacle, unverified } = mended;
    for (const move of moves) this.#moves.push(move);
    if (moves.length > 0) this.#touch(this.#files);
    if (verdict === "mis-replicated") this.#misplaced(block, Math.max(1, moves.length));
    if (obstacle === "unknown-rack" || obstacle === "lagging" || obstacle === "no-source") {
      return "unverified";
    }
    if (obstacle || staysShort || moves.length < least) return "no-host";
    return unverified || layout.unverified > 0 ? "unverified" : undefined;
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
    const { path, isOpen, isStriped, needsRewrite, canSettle } = this.#file;
    const { replication, extra, bytes, misplaced, example } = this.#file;
    if (misplaced === 0) return;
    const raised = Math.min(replication + extra, this.#liveHosts);
    if (isStriped && (needsRewrite || !this.#canReplicate)) {
      this.#rewrite.push(path);
      this.#leftovers.add("rewrite", () => ({ file: path, block: example }), misplaced);
    } else if (this.#canReplicate && (isStriped || this.#options.method !== "setrep")) {
      this.#toReplicate.push(path);
      if (isOpen) this.#openFiles.add(path);
    } else if (canSettle && !isOpen && raised > replication) {
      this.#setrep.add(path, { replication, raised, bytes });
    } else this.#leftovers.add("no-command", () => ({ file: path, block: example }), misplaced);
  }

  finish(): HdfsRepairPlan {
    this.#endFile();
    const { cluster, listings, targets } = this.#scan;
    const listedDepth = Math.max(
      ...listings.map(({ path = "" }) => path.match(/[^/]+/g)?.length ?? 0),
    );
    const steps = [
      ...replicateSteps(this.#toReplicate, this.#openFiles, listedDepth, this.#unplanned),
      ...this.#setrep.steps,
    ];
    const resting = cluster.inOrder.filter(
      ({ state, replicas }) => state === "maintenance" && replicas > 0,
    );
    const leftovers = this.#leftovers.list((code, { count, examples }) => ({
      message:
        REASONS[code] + (code === "maintenance" ? ` In maintenance: ${someHosts(resting)}.` : ""),
      blocks: count,
      example: examples[0]!,
    }));
    return {
      complete: leftovers.length + this.#scan.hidingGaps.length === 0,
      system: "hdfs",
      words: this.#scan.system.words,
      lowerBound: this.#lowerBound,
      bytes: this.#moves.reduce((total, { bytes }) => total + bytes, 0),
      moves: this.#moves,
      files: this.#files,
      steps,
      rewrite: this.#rewrite,
      // These repeat every path, so they are made only for a caller that reads them.
      get commands() {
        return steps.map(commandOf);
      },
      leftovers,
      warnings: [
        ...warningsFor(this.#scan, this.#options, steps.length > 0),
        ...problemsThatApply([
          [
            "guessed-targets",
            this.#files.length > 0 && targets.some(({ state }) => state === "unlisted"),
            `Hosts that are only in the table are assumed to be live DataNodes.${this.#options.status ? "" : " Add `status` to be sure."}`,
          ],
        ]),
      ],
    };
  }
}

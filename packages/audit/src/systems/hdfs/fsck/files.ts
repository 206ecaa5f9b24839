import type { ErrorPlace } from "@topo/core";
import { remembered } from "topo-internal";
import { bytesIn, textIn, viewOf } from "../../../bytes/bytes";
import type { BlockSink, FileName } from "../../../model/block";
import type { BlockLines } from "./blocks";
import { damaged, flagLeftOut } from "./errors";
import type { FileLine } from "./file-line";
import type { OpenBlocks } from "./open-blocks";
import { hasSnapshotIn, SeenBlocks } from "./repeats";
import type { FsckRuns } from "./runs";

/** Checks that each file lists all its blocks, and passes files and blocks on. */
export class FsckFiles {
  readonly #blocks: BlockLines;
  readonly #openBlocks: OpenBlocks;
  readonly #runs: FsckRuns;
  readonly #sink: BlockSink;
  readonly #here: () => ErrorPlace;
  #file: FileLine | undefined;
  #name: Omit<FileName, "directoryEnd"> = { view: viewOf(new Uint8Array()), start: 0, end: 0 };
  #line = 0;
  #listed = 0;
  /** `apart` is Hadoop 3's block under construction, which the file's count may leave out. */
  #openBlock: "none" | "announced" | "among-others" | "apart" = "none";
  /** By block pool. Set once a snapshot may list a block again. */
  #pools: Map<string, SeenBlocks> | undefined;
  /** Those of the current run's pool. */
  #seen: SeenBlocks | undefined;
  #kind: "live" | "snapshot" | "left-out" = "live";
  #hasNews = false;

  constructor(
    blocks: BlockLines,
    openBlocks: OpenBlocks,
    runs: FsckRuns,
    sink: BlockSink,
    here: () => ErrorPlace,
  ) {
    this.#blocks = blocks;
    this.#openBlocks = openBlocks;
    this.#runs = runs;
    this.#sink = sink;
    this.#here = here;
  }

  /** From here on, each block is passed on once. */
  dropRepeats(pools: Map<string, SeenBlocks>): void {
    this.#pools = pools;
  }

  isInFile(): boolean {
    return this.#file !== undefined;
  }

  begin(file: FileLine, name: FileName, line: number): void {
    this.#endFile();
    this.#runs.addFile(file.blocks);
    this.#file = file;
    this.#name = name;
    this.#line = line;
    this.#listed = 0;
    this.#openBlock = "none";
    this.#sink.file(name);
    if (!this.#pools) return;
    const kind = hasSnapshotIn(name) ? "snapshot" : "live";
    this.#kind = this.#sink.isLeftOut ? "left-out" : kind;
    this.#hasNews = file.blocks === 0 && kind === "live";
    if (this.#kind !== "left-out" && !this.#hasNews) this.#runs.found.repeats.files++;
  }

  /** Copies the file's name out of the buffer, which is about to take other lines. */
  keepName(): void {
    const { view, start, end } = this.#name;
    this.#name = { view: viewOf(bytesIn(view, start, end).slice()), start: 0, end: end - start };
  }

  announceOpenBlock(): void {
    if (this.#openBlock !== "apart") this.#openBlock = "announced";
  }

  /** Takes the block that `BlockLines` has just read. */
  addBlock(index: number): void {
    if (!this.#file || index !== this.#listed++) {
      throw damaged(`Block ${index} is out of order: lines above it are missing.`, this.#here());
    }
    const { block } = this.#blocks;
    const { found } = this.#runs;
    if (Math.min(block.count, block.copiesFound) < block.target) found.underReplicated++;
    if (block.count === 0) this.#addUnreadable(this.#file);
    const isRepeat = this.#pools !== undefined && this.#isRepeat(this.#pools);
    if (block.open) this.#addOpen(isRepeat);
    else if (!isRepeat) this.#sink.block(block);
  }

  #isRepeat(pools: Map<string, SeenBlocks>): boolean {
    const { block, id } = this.#blocks;
    const { repeats } = this.#runs.found;
    this.#seen ??= remembered(pools, this.#blocks.blockPool, () => new SeenBlocks());
    if (this.#seen.isNews(id, block, this.#kind)) {
      if (!this.#hasNews && this.#kind !== "left-out") repeats.files--;
      this.#hasNews = true;
      return false;
    }
    // A file's count may leave out the block that is being written.
    if (this.#listed <= this.#file!.blocks) repeats.blocks++;
    if (block.flagged) repeats.misReplicated++;
    return true;
  }

  endRun(): void {
    const { found, doubts } = this.#runs;
    const isEarly = this.#file !== undefined && isHadoop2(this.#file);
    if (this.#file && !isEarly) found.hadoop = 3;
    if (found.blocks > 0) found.blockPool = this.#blocks.blockPool;
    if (isEarly && this.#blocks.countsLeavingHosts) doubts.withdraw("hidden-replicas");
    this.#endFile();
    this.#seen = undefined;
    this.#openBlocks.endRun();
  }

  #addUnreadable(file: FileLine): void {
    const { block, isCalledMissing, isCalledCorrupt } = this.#blocks;
    this.#runs.found.unreadable++;
    // Up to Hadoop 2.7, MISSING means no replica in service. With none at all, it adds CORRUPT.
    const mayHaveReplicas = block.open ? block.striped : isHadoop2(file) && !isCalledCorrupt;
    if (!isCalledMissing || !mayHaveReplicas) return;
    const cause = () => ({ text: `${block.name()} of ${this.#path()}`, line: this.#here().line });
    this.#runs.doubts.add("hidden-replicas", cause);
  }

  #addOpen(isRepeat: boolean): void {
    const { block, braces, isUnderConstruction } = this.#blocks;
    this.#openBlock = isUnderConstruction ? "apart" : "among-others";
    if (!isRepeat && !this.#openBlocks.add(block, this.#path(), braces)) this.#doubtOpenBlock();
  }

  #endFile(): void {
    const file = this.#file;
    if (!file) return;
    this.#file = undefined;
    if (this.#listed !== file.blocks || file.open || this.#openBlock !== "none")
      this.#checkCount(file);
    if (this.#blocks.endFile()) return;
    throw damaged("A warning names a block that the file does not list.", this.#place());
  }

  #checkCount(file: FileLine): void {
    const { blocks, open } = file;
    const listed = this.#listed;
    const isApart = this.#openBlock === "apart";
    // Hadoop 2.10 counts the block being written and leaves it out. So does Hadoop 3, when the
    // block is completed at that moment. And Hadoop 2 does not even count one that is still empty.
    const lacksLast = open && !isApart && listed === blocks - 1;
    const mayLackLast = open && this.#openBlock === "none" && isHadoop2(file);
    if (listed !== blocks && !lacksLast && !(isApart && listed === blocks + 1)) {
      if (listed === 0) throw flagLeftOut("The file's blocks are not listed.", this.#place());
      throw damaged(`The file has ${blocks} blocks, but ${listed} are listed.`, this.#place());
    }
    if (lacksLast || mayLackLast || this.#openBlock === "announced") this.#doubtOpenBlock();
  }

  #doubtOpenBlock(): void {
    this.#runs.doubts.add("unlisted-open-blocks", () => ({ text: this.#path(), line: this.#line }));
  }

  #path(): string {
    const { view, start, end } = this.#name;
    return textIn(view, start, end);
  }

  #place(): ErrorPlace {
    return { ...this.#here(), line: this.#line };
  }
}

function isHadoop2({ replication, coding }: FileLine): boolean {
  return replication === 0 && !coding;
}

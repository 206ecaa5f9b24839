import { type ErrorPlace, TopoError } from "@topo/core";
import type { HostDirectory } from "../../../model/listing";
import { Problems } from "../../../model/problem";
import { quotedLine, takeDoubts } from "../../../sources/doubts";
import { FSCK_DOUBTS, type FsckDoubts, fsckProblem } from "./doubts";
import { cutShort, failed, flagLeftOut } from "./errors";
import { isSnapshotPath } from "./repeats";
import { RouterLines } from "./router";
import {
  checkTotals,
  FoundCounts,
  type FsckSummary,
  readSummaryLine,
  type StatedCounts,
} from "./summary";
import { isoTimeOf } from "./time";

const FIRST_LINE = /^FSCK started by (?:.* at (.*))?/;
// Without -files, Hadoop 2 prints a dot for each file and no line break after the last.
const STATUS = /^\.*Status: (?:HEALTHY|CORRUPT)$/;
const LAST_LINE = /^The filesystem under path '(.*)' is (HEALTHY|CORRUPT)$/;
const FAILED = /^Fsck on path '.*' FAILED$/;
const NO_SUCH_PATH = /^Path '.*' does not exist$/;
const OTHER_MODE = /^(?:Block Id: |The filesystem under path '.*' has .* CORRUPT files$)/;
/** What the client prints on standard error when it gets no listing, or half of one. */
const CLIENT_FAILURE = /^(?:FileSystem is inaccessible|DFSck exiting|Exception in thread|fsck: )/;

/** Reads the lines around the files: where each run of fsck starts, its summary, and its end. */
export class FsckRuns {
  found = new FoundCounts();
  readonly doubts: FsckDoubts = new Problems();
  readonly #here: () => ErrorPlace & { line: number };
  readonly #onLastFile: () => void;
  readonly #router: RouterLines;
  readonly #summaries: FsckSummary[] = [];
  #stated: StatedCounts | undefined;
  #isInRun = false;
  #timeAsPrinted: string | undefined;

  constructor(
    here: () => ErrorPlace & { line: number },
    hosts: HostDirectory,
    onLastFile: () => void,
  ) {
    this.#here = here;
    this.#onLastFile = onLastFile;
    this.#router = new RouterLines(this.doubts, hosts);
  }

  addFile(blocks: number): void {
    if (this.#stated) throw cutShort(this.#here());
    this.#isInRun = true;
    this.found.files++;
    this.found.blocks += blocks;
  }

  /** False for a line among the files that is none of these. */
  read(line: string): boolean {
    const place = this.#here();
    const [first, last] = [FIRST_LINE.exec(line), LAST_LINE.exec(line)];
    if (first) this.#begin(first[1]);
    else if (last) this.#end(last[1]!, last[2] === "CORRUPT");
    else if (FAILED.test(line)) throw failed(line, place);
    else if (NO_SUCH_PATH.test(line)) {
      // A Router asks every name service for the path, and most do not have it.
      if (!this.#router.takeAnswer()) throw failed(line, place);
      this.#isInRun = false;
    } else if (OTHER_MODE.test(line)) {
      throw flagLeftOut("-blockId and -list-corruptfileblocks do not list all blocks.", place);
    } else if (this.#router.read(line, place)) {
      if (this.#isInRun) throw failed(line, place);
    } else if (CLIENT_FAILURE.test(line))
      this.doubts.add("failed-run", quotedLine(line, place.line));
    else if (this.#stated) {
      if (line === "Replicated Blocks:") this.found.hadoop = 3;
      if (!readSummaryLine(line, this.#stated)) {
        this.doubts.add("unknown-line", quotedLine(line, place.line));
      }
    } else if (STATUS.test(line)) this.#beginSummary();
    else return !this.#isInRun;
    return true;
  }

  finish(): FsckSummary[] {
    const place = { file: this.#here().file };
    if (this.#isInRun) throw cutShort(place);
    this.#router.finish(place);
    const doubts = takeDoubts(this.doubts, FSCK_DOUBTS, fsckProblem);
    const last = this.#summaries.pop();
    if (last) return [...this.#summaries, { ...last, doubts: [...last.doubts, ...doubts] }];
    if (doubts[0]) throw new TopoError("failed-listing", doubts[0].message, place);
    return [];
  }

  #begin(timeAsPrinted: string | undefined): void {
    if (this.#isInRun) throw cutShort(this.#here());
    this.#isInRun = true;
    this.#timeAsPrinted = timeAsPrinted;
  }

  #beginSummary(): void {
    this.#onLastFile();
    this.#isInRun = true;
    this.#stated = {};
  }

  #end(path: string, isCorrupt: boolean): void {
    checkTotals({ ...this.#stated, isCorrupt }, this.found, this.#here());
    const { liveHosts, racks, misReplicated, unlistedFiles, unlistedBytes, queued } = this.#stated!;
    const { files, blocks, blockPool, hadoop, repeats, listsSnapshots } = this.found;
    if (unlistedFiles || unlistedBytes) {
      this.doubts.add("unlisted-open-files", () => ({
        text: String(unlistedFiles ?? "one or more"),
      }));
    }
    const timeAsPrinted = this.#timeAsPrinted;
    this.#summaries.push({
      system: "hdfs",
      file: this.#here().file,
      path,
      blockPool,
      nameService: this.#router.takeAnswer(),
      time: timeAsPrinted && isoTimeOf(timeAsPrinted),
      timeAsPrinted,
      hadoop,
      guessesReplication: hadoop === 2,
      canReplicate: queued !== undefined,
      files: files - repeats.files,
      blocks: blocks - repeats.blocks,
      // fsck on a `.snapshot` itself shows only that directory's.
      ...(listsSnapshots && !isSnapshotPath(path) && { snapshots: "included" }),
      liveHosts,
      racks,
      misReplicated: misReplicated && Math.max(0, misReplicated - repeats.misReplicated),
      unlistedFiles,
      defaultReplication: this.#stated!.defaultReplication,
      wrongStorage: this.#stated!.wrongStorage,
      doubts: takeDoubts(this.doubts, FSCK_DOUBTS, fsckProblem),
    });
    this.found = new FoundCounts();
    this.#stated = undefined;
    this.#timeAsPrinted = undefined;
    this.#isInRun = false;
  }
}

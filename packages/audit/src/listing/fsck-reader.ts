import { type ErrorPlace, TopoError } from "@topo/core";
import type { BlockSink, FileName, HostDirectory, ListingSummary } from "./block";
import { phrase, textIn } from "./bytes";
import { COLON, type Cursor, DOT, isDigit, NEWLINE, SLASH, SPACE } from "./cursor";
import { BlockLines } from "./fsck-blocks";
import { cutShort, damaged, FSCK_COMMAND, flagLeftOut } from "./fsck-errors";
import { FileLine } from "./fsck-file-line";
import { checkTotals, FoundCounts, readSummaryLine, type StatedCounts } from "./fsck-summary";

const OK = phrase("  OK");
const DIRECTORY = phrase(" <dir>");
const CORRUPT = phrase(": CORRUPT blockpool ");
const STATUS = /^Status: (?:HEALTHY|CORRUPT)$/;
const LAST_LINE = /^The filesystem under path '(.*)' is (HEALTHY|CORRUPT)$/;
const FAILED = /^(?:Fsck on path '.*' FAILED|Path '.*' does not exist)$/;
const MAX_PATH_LENGTH = 8000;

/**
 * Reads the output of `hdfs fsck -files -blocks`, or several in a row. Lines that are not fsck's
 * are passed over. That hides no damage: blocks are numbered, each file says how many it has, and
 * the summary says how many files and blocks there are.
 */
export class FsckReader {
  readonly #cursor: Cursor;
  readonly #sink: BlockSink;
  readonly #label: string | undefined;
  /** The current file, and a spare, so that a line which turns out to be no file spoils nothing. */
  #file: FileLine;
  #nextFile: FileLine;
  readonly #blocks: BlockLines;
  readonly #summaries: ListingSummary[] = [];
  #found = new FoundCounts();
  #stated: StatedCounts | undefined;
  #hasBegun = false;
  /** 0 outside a file. */
  #fileLine = 0;
  #blocksInFile = 0;
  #hasOpenBlock = false;
  /** The start of a path that holds a line break. */
  #brokenPath = "";

  constructor(cursor: Cursor, hosts: HostDirectory, sink: BlockSink, label: string | undefined) {
    this.#cursor = cursor;
    this.#sink = sink;
    this.#label = label;
    this.#file = new FileLine(cursor);
    this.#nextFile = new FileLine(cursor);
    this.#blocks = new BlockLines(cursor, hosts);
  }

  readLines(): void {
    const cursor = this.#cursor;
    for (; cursor.at < cursor.end; cursor.nextLine()) {
      if (cursor.peek() <= SPACE) cursor.skipBlanks();
      const start = cursor.at;
      const first = cursor.peek();
      if (first === NEWLINE) continue;
      if (isDigit(first) ? this.#readBlock() : first !== SLASH && this.#readWarning()) continue;
      cursor.at = start;
      if (!this.#readPathLine(start)) this.#readText(cursor.textFrom(start));
    }
  }

  finish(): ListingSummary[] {
    if (this.#hasBegun) throw cutShort({ file: this.#label });
    if (this.#summaries.length > 0) return this.#summaries;
    const next = `Give the output of "${FSCK_COMMAND}" or of "kafka-topics.sh --describe".`;
    throw new TopoError("not-a-listing", `This lists no blocks. ${next}`, { file: this.#label });
  }

  #readWarning(): boolean {
    return this.#fileLine > 0 && this.#blocks.readWarning();
  }

  #readBlock(): boolean {
    const cursor = this.#cursor;
    const index = cursor.number();
    if (!cursor.takeByte(DOT) || !cursor.takeByte(SPACE)) return false;
    const start = cursor.at;
    const outcome = this.#blocks.readBlock(this.#file);
    if (outcome !== "read") return this.#refuseBlock(outcome, start);
    if (this.#fileLine === 0 || index !== this.#blocksInFile) {
      throw damaged(`Block ${index} is out of order: lines above it are lost.`, this.#here());
    }
    const { block } = this.#blocks;
    if (block.open) this.#hasOpenBlock = true;
    else {
      this.#blocksInFile++;
      if (block.count === 0) this.#found.unreadable++;
      if (Math.min(block.count, block.copiesFound) < block.target) this.#found.underReplicated++;
    }
    this.#sink.block(block);
    return true;
  }

  #refuseBlock(outcome: "no-list" | "malformed", start: number): false {
    if (outcome === "no-list") throw flagLeftOut("Block lines name no hosts.", this.#here());
    if (!this.#cursor.textFrom(start).includes(":blk_")) return false;
    throw damaged("The block line is garbled or cut short.", this.#here());
  }

  #readPathLine(start: number): boolean {
    const cursor = this.#cursor;
    if (!cursor.seek(COLON)) {
      if (!cursor.isAfter(DIRECTORY)) return false;
      this.#brokenPath = "";
      return true;
    }
    const colon = cursor.at;
    const file = this.#nextFile;
    if (!file.read(start)) {
      cursor.at = colon;
      return this.#fileLine > 0 && cursor.take(CORRUPT) && this.#blocks.readCorruption();
    }
    const name = cursor.bytes[start] === SLASH && !this.#brokenPath ? file : this.#mendPath(file);
    this.#endFile();
    this.#nextFile = this.#file;
    this.#file = file;
    this.#beginFile(name);
    if (cursor.take(OK)) return true;
    cursor.skipBlanks();
    this.#blocks.readWarning();
    return true;
  }

  #mendPath({ view, start, end }: FileName): FileName {
    if (this.#brokenPath === "") throw damaged("The file line has no path.", this.#here());
    const path = `${this.#brokenPath}\n${textIn(view, start, end)}`;
    const whole = phrase(path);
    const directoryEnd = phrase(path.slice(0, path.lastIndexOf("/"))).length;
    return { view: whole.view, start: 0, directoryEnd, end: whole.length };
  }

  #beginFile(name: FileName): void {
    if (this.#stated) throw cutShort(this.#here());
    this.#hasBegun = true;
    this.#brokenPath = "";
    this.#fileLine = this.#cursor.line;
    this.#blocksInFile = 0;
    this.#hasOpenBlock = false;
    this.#found.files++;
    this.#found.blocks += this.#file.blocks;
    this.#sink.file(name);
  }

  #endFile(): void {
    if (this.#fileLine === 0) return;
    const { blocks } = this.#file;
    const listed = this.#blocksInFile;
    // The count may include the block that is being written.
    const isWhole = listed === blocks || (this.#hasOpenBlock && listed === blocks - 1);
    if (!isWhole || !this.#blocks.endFile()) {
      const place = { file: this.#label, line: this.#fileLine };
      if (listed === 0) throw flagLeftOut("The file's blocks are not listed.", place);
      if (isWhole) throw damaged("A warning names a block that the file does not list.", place);
      throw damaged(`The file has ${blocks} blocks, but ${listed} are listed.`, place);
    }
    this.#fileLine = 0;
  }

  #readText(line: string): void {
    const last = LAST_LINE.exec(line);
    if (last) this.#endListing(last[1]!, last[2] === "CORRUPT");
    else if (this.#stated) readSummaryLine(line, this.#stated);
    // Without -files, Hadoop 2 prints a dot for each file and no line break after the last.
    else if (STATUS.test(line.replace(/^\.+/, ""))) this.#beginSummary();
    else this.#notePathPiece(line);
    if (FAILED.test(line)) {
      const message = `fsck did not finish: ${line}. Mend that, then run: ${FSCK_COMMAND}`;
      throw new TopoError("failed-listing", message, this.#here());
    }
    if (!line.startsWith("FSCK started by ")) return;
    if (this.#hasBegun) throw cutShort(this.#here());
    this.#hasBegun = true;
  }

  // No path has a colon, and nearly every log line has one.
  #notePathPiece(line: string): void {
    const isPiece = !/:|<(?:dir|symlink)>$/.test(line) && this.#brokenPath.length < MAX_PATH_LENGTH;
    if (!isPiece) this.#brokenPath = "";
    else if (this.#brokenPath) this.#brokenPath += `\n${line}`;
    else if (line[0] === "/") this.#brokenPath = line;
  }

  #beginSummary(): void {
    this.#endFile();
    this.#hasBegun = true;
    this.#stated = {};
  }

  #endListing(path: string, isCorrupt: boolean): void {
    checkTotals({ ...this.#stated, isCorrupt }, this.#found, this.#here());
    const { liveHosts, racks, misReplicated, unlistedFiles } = this.#stated!;
    const { files, blocks } = this.#found;
    this.#summaries.push({
      system: "hdfs",
      file: this.#label,
      path,
      ...(blocks > 0 && { blockPool: this.#blocks.blockPool }),
      hadoop: this.#file.replication > 0 || this.#file.coding ? 3 : 2,
      files,
      blocks,
      liveHosts,
      racks,
      misReplicated,
      unlistedFiles,
    });
    this.#found = new FoundCounts();
    this.#stated = undefined;
    this.#hasBegun = false;
  }

  #here(): ErrorPlace {
    return { file: this.#label, line: this.#cursor.line };
  }
}

import { TopoError } from "@topo/core";
import { phrase, textIn } from "../../../bytes/bytes";
import { COLON, type Cursor, DOT, isDigit, NEWLINE, SLASH, SPACE } from "../../../bytes/cursor";
import type { FileName } from "../../../model/block";
import type {
  ClusterOptions,
  ListingFormat,
  ListingPlace,
  ListingReader,
  Reading,
} from "../../../model/system";
import { quotedLine } from "../../../sources/doubts";
import { BlockLines } from "./blocks";
import { damaged, FSCK_COMMAND, flagLeftOut } from "./errors";
import { FileLine, fileNameOf } from "./file-line";
import { FsckFiles } from "./files";
import { OpenBlocks } from "./open-blocks";
import { isSnapshotPath, type SeenBlocks } from "./repeats";
import { ReplicaList } from "./replicas";
import { FsckRuns } from "./runs";
import type { FsckSummary } from "./summary";

const OK = phrase("  OK");
const DIRECTORY = phrase(" <dir>");
const SNAPSHOTS_LINE = "/.snapshot <dir>";
const SNAPSHOTS = phrase(SNAPSHOTS_LINE);
const CORRUPT = phrase(": CORRUPT blockpool ");
/** What fsck says of a file as a whole. Its block lines say the same in full. */
const FILE_VERDICT = /^(?:OK|(?:MISSING|CORRUPT) \d+ blocks of total size \d+ B)?$/;
/** Among the files, an unknown line with one of these may tell of a fault that no count shows. */
const ALARMING = /\bblk_-?\d|\b(?:MISSING|CORRUPT|FAILED|[Rr]eplica(?:s|ted)?)\b|Exception\b/;
const HARMLESS_LOG_LINE = /^\[?\d[\d/:,. T-]{7,}\]? +(?:TRACE|DEBUG|INFO|WARN)\b/;
const MAX_PATH_LENGTH = 8000;
/** The listings of one pass may repeat each other's blocks. */
const SEEN = new WeakMap<Reading, Map<string, SeenBlocks>>();

/**
 * Reads the output of `hdfs fsck -files -blocks`, or several in a row. Lines that are not fsck's
 * are passed over. That hides no block: blocks are numbered, each file says how many it has, and
 * the summary says how many files and blocks there are.
 */
export class FsckReader implements ListingReader<FsckSummary> {
  readonly #cursor: Cursor;
  readonly #label: string | undefined;
  readonly #earlier: readonly FsckSummary[];
  readonly #reading: Reading;
  readonly #snapshots: FsckSummary["snapshots"];
  readonly #runs: FsckRuns;
  readonly #files: FsckFiles;
  readonly #blocks: BlockLines;
  /**
   * The current file, and a spare, so that parsing a line that is not a file does not overwrite it.
   */
  #file: FileLine;
  #nextFile: FileLine;
  /** The start of a path that holds a line break. */
  #brokenPath = "";

  constructor(
    cursor: Cursor,
    reading: Reading,
    { file, earlier, snapshots }: ListingPlace<FsckSummary>,
  ) {
    const { hosts, sink } = reading;
    const replicas = new ReplicaList(cursor, hosts);
    const here = () => this.#here();
    this.#cursor = cursor;
    this.#label = file;
    this.#earlier = earlier;
    this.#file = new FileLine(cursor);
    this.#nextFile = new FileLine(cursor);
    this.#blocks = new BlockLines(cursor, replicas);
    this.#runs = new FsckRuns(here, hosts, () => this.#files.endRun());
    const openBlocks = new OpenBlocks(replicas, hosts, sink);
    this.#files = new FsckFiles(this.#blocks, openBlocks, this.#runs, sink, here);
    this.#reading = reading;
    this.#snapshots = snapshots;
    if (snapshots === "included" || SEEN.has(reading)) this.#dropRepeats();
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
    this.#files.keepName();
  }

  finish(): FsckSummary[] {
    const snapshots = this.#snapshots;
    const runs = this.#runs.finish().map((run) => (snapshots ? { ...run, snapshots } : run));
    for (const [at, run] of runs.entries())
      checkApart(run, [...this.#earlier, ...runs.slice(0, at)]);
    return runs;
  }

  #enterSnapshots(): void {
    this.#runs.found.listsSnapshots = true;
    this.#dropRepeats();
  }

  #dropRepeats(): void {
    if (!SEEN.has(this.#reading)) SEEN.set(this.#reading, new Map());
    this.#files.dropRepeats(SEEN.get(this.#reading)!);
  }

  #readWarning(): boolean {
    return this.#files.isInFile() && this.#blocks.readWarning();
  }

  #readBlock(): boolean {
    const cursor = this.#cursor;
    const index = cursor.number();
    if (!cursor.takeByte(DOT) || !cursor.takeByte(SPACE)) return false;
    const start = cursor.at;
    const outcome = this.#blocks.readBlock(this.#file);
    if (outcome !== "read") return this.#refuseBlock(outcome, start);
    this.#files.addBlock(index);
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
      if (cursor.isAfter(SNAPSHOTS)) this.#enterSnapshots();
      this.#brokenPath = "";
      return true;
    }
    const colon = cursor.at;
    const file = this.#nextFile;
    if (!file.read(start)) {
      cursor.at = colon;
      if (!this.#files.isInFile() || !cursor.take(CORRUPT)) return false;
      this.#brokenPath = "";
      return this.#blocks.readCorruption();
    }
    const name = cursor.bytes[start] === SLASH && !this.#brokenPath ? file : this.#mendPath(file);
    this.#files.begin(file, name, cursor.line);
    this.#nextFile = this.#file;
    this.#file = file;
    this.#brokenPath = "";
    if (!cursor.take(OK)) this.#readFileVerdict();
    return true;
  }

  #readFileVerdict(): void {
    const cursor = this.#cursor;
    cursor.skipBlanks();
    const start = cursor.at;
    if (this.#blocks.readWarning()) return;
    const text = cursor.textFrom(start);
    if (!FILE_VERDICT.test(text)) this.#doubtLine(text);
  }

  #mendPath({ view, start, end }: FileName): FileName {
    if (this.#brokenPath === "") throw damaged("The file line has no path.", this.#here());
    return fileNameOf(`${this.#brokenPath}\n${textIn(view, start, end)}`);
  }

  #readText(line: string): void {
    // A directory's line comes here when a blank or a carriage return follows it.
    if (line.endsWith(SNAPSHOTS_LINE)) this.#enterSnapshots();
    if (line === "Under Construction Block:") this.#files.announceOpenBlock();
    else if (this.#runs.read(line)) this.#brokenPath = "";
    else if (this.#notePathPiece(line) || FILE_VERDICT.test(line)) return;
    else if (ALARMING.test(line) && !HARMLESS_LOG_LINE.test(line)) this.#doubtLine(line);
  }

  // No path has a colon, and nearly every log line has one.
  #notePathPiece(line: string): boolean {
    const isPath = !line.includes(":") && (this.#brokenPath !== "" || line[0] === "/");
    const goesOn = !/<(?:dir|symlink)>$/.test(line) && this.#brokenPath.length < MAX_PATH_LENGTH;
    if (!isPath || !goesOn) this.#brokenPath = "";
    else this.#brokenPath += this.#brokenPath ? `\n${line}` : line;
    return isPath;
  }

  #doubtLine(text: string): void {
    this.#runs.doubts.add("unknown-line", quotedLine(text, this.#cursor.line));
  }

  #here() {
    return { file: this.#label, line: this.#cursor.line };
  }
}

function checkApart(
  { file, path, blockPool, snapshots }: FsckSummary,
  earlier: readonly FsckSummary[],
): void {
  const holds = (outer = "", inner = "") => `${inner}/`.startsWith(outer.replace(/\/?$/, "/"));
  for (const other of earlier) {
    if (blockPool === undefined || blockPool !== other.blockPool) continue;
    if (snapshots && other.snapshots && [path, other.path].some(isSnapshotPath)) continue;
    if (!holds(path, other.path) && !holds(other.path, path)) continue;
    const message = `The listings of ${other.path} and ${path} overlap, so blocks would count twice. Give one of them.`;
    throw new TopoError("overlapping-listings", message, { file });
  }
}

export const FSCK_LISTING: ListingFormat<ClusterOptions, FsckSummary> = {
  title: "HDFS",
  command: FSCK_COMMAND,
  // Most of these are for a listing that lacks its start.
  sureLine:
    /^[ \t]*(?:(?:Federated )?FSCK started by |The filesystem under path '|Fsck on path '|\d+\. BP-\S+:blk_)| \d+ block\(s\)(?:, OPENFORWRITE)?:/m,
  reader: (...context) => new FsckReader(...context),
};

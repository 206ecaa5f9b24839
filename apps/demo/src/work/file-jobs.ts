import { type AuditReport, auditListing } from "@topo/audit";
import { isTopoError } from "@topo/core";
import { decodeText, readInventory } from "@topo/inventory";
import type { ReportProgress } from "./messages";
import type { Table } from "./table-jobs";
import { treeToText } from "./tree-text";

const HEAD_BYTES = 2 ** 16;
const CHUNK_BYTES = 2 ** 22;
const MAX_TABLE_MIB = 64;

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

async function* chunksOf(file: File) {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    yield await bytesOf(file.slice(start, start + CHUNK_BYTES));
  }
}

/** The audit's own reader decides: it objects to the head of a listing only for other reasons. */
async function isListing(file: File): Promise<boolean> {
  try {
    await auditListing([await bytesOf(file.slice(0, HEAD_BYTES))]);
    return true;
  } catch (error) {
    if (!isTopoError(error)) throw error;
    return error.code !== "not-a-listing";
  }
}

/** Gives a table's text. A listing may be far too large for that, and stays in its file. */
export async function openFile({ file }: { file: File }): Promise<{ tableText?: string }> {
  if (await isListing(file)) return {};
  if (file.size <= MAX_TABLE_MIB * 2 ** 20) return { tableText: decodeText(await bytesOf(file)) };
  throw new Error(
    `${file.name} is no listing, and a table here may have ${MAX_TABLE_MIB} MiB at most. Use topo check.`,
  );
}

export interface AuditRequest {
  readonly file: File;
  /** Its racks replace those of the listing. */
  readonly table?: Table & { readonly title: string };
  /** Default: as the table is read. */
  readonly nodeGroups?: boolean;
  readonly fail?: readonly string[];
}

export async function audit(
  { file, table, nodeGroups, fail }: AuditRequest,
  progress: ReportProgress,
) {
  const report = await auditListing(chunksOf(file), {
    file: file.name,
    inventory: table && (await readInventory(table.text, { ...table.options, file: table.title })),
    nodeGroups,
    fail,
    onProgress: ({ bytes }) => progress(bytes / file.size),
  });
  return { report, treeText: treeOf(report) };
}

function treeOf({ hosts, domains }: AuditReport): string {
  return treeToText({
    nodeGroups: domains.some(({ kind }) => kind === "node-group"),
    hosts: hosts.map(({ name, location, hostname = "" }) => ({
      name,
      location,
      data: { also: hostname },
    })),
  });
}

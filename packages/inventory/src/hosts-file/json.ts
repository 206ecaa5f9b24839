// The file of CombinedHostFileManager: a list of objects or, in its first form, one after another.
// Edits are made in the text. That keeps the layout, and Hadoop's 64-bit times exact.
import { TopoError } from "@topo/core";
import { LIMITS, overLimit } from "../syntax/limits";
import { excerpt, lineCounter } from "../syntax/text";
import { ADMIN_STATES, type HostsEntry, type PlacedEntry } from "./types";

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
/** An entry holds no other object. Any other character is a token of its own. */
const TOKEN = new RegExp(String.raw`\{[^"{}]*(?:${STRING}[^"{}]*)*\}|\S`, "g");
const FIELD = new RegExp(String.raw`(,?\s*)(${STRING})(\s*:\s*)(${STRING}|[^\s,}]+)`, "g");

/** The tokens that may follow each, in a list. `{` is an entry. */
const FOLLOWERS: Readonly<Record<string, string>> = { "[": "{]", "{": ",]", ",": "{", "]": "" };

const isText = (value: unknown) => typeof value === "string";
/** Hadoop takes a number in quotes too. */
const isWhole = (value: unknown) => /^\d+$/.test(String(value)) && !Array.isArray(value);
const KEYS = new Map<string, readonly [fits: (value: unknown) => boolean, wanted: string]>([
  ["hostName", [(value) => isText(value) && /^\S+$/.test(value), "a name or an address"]],
  ["port", [(value) => isWhole(value ?? 0) && Number(value) < 2 ** 16, "a port"]],
  ["upgradeDomain", [(value) => isText(value ?? "") || isWhole(value), "a name"]],
  ["adminState", [(value) => ADMIN_STATES.some((one) => one === value), ADMIN_STATES.join(", ")]],
  ["maintenanceExpireTimeInMS", [(value) => isWhole(value ?? 0), "milliseconds since 1970"]],
]);

/** A plain list may start with an IPv6 address in brackets, and JSON may be under a comment. */
export const isHostsJson = (text: string) =>
  /^\s*(?:\{|\[\s*(?:[{\]"]|$))/.test(text) || /^[^#\n]*"hostName"/m.test(text.slice(0, 4096));

function entryOf(text: string, refuse: (cause: string) => Error): Omit<HostsEntry, "line"> {
  let fields: Record<string, unknown>;
  try {
    fields = JSON.parse(text);
  } catch {
    throw refuse("This entry is not valid JSON");
  }
  for (const [key, value] of Object.entries({ hostName: undefined, ...fields })) {
    const [fits, wanted] = KEYS.get(key) ?? [];
    if (!fits) throw refuse(`${excerpt(key)} is none of the keys ${[...KEYS.keys()].join(", ")}`);
    if (!fits(value)) throw refuse(`"${key}" takes ${wanted}`);
  }
  const { hostName, port, upgradeDomain, adminState, maintenanceExpireTimeInMS: expiry } = fields;
  return {
    host: hostName as string,
    port: Number(port) || undefined,
    adminState: adminState as HostsEntry["adminState"],
    // Hadoop writes the largest 64-bit number for "never".
    maintenanceExpireTimeInMS: Number.isSafeInteger(Number(expiry)) ? Number(expiry) : undefined,
    upgradeDomain: upgradeDomain?.toString(),
  };
}

/** At a key or a value that it does not know, Hadoop only logs a warning, and drops hosts. */
export function jsonEntries(text: string, file: string | undefined): PlacedEntry[] {
  const lineAt = lineCounter(text);
  const entries: PlacedEntry[] = [];
  const isList = /^\s*\[/.test(text);
  let [allowed, line] = [isList ? "[" : "{", 1];
  const refuse = (cause: string) =>
    new TopoError("invalid-json", `${cause}. The NameNode cannot read this file, so correct it.`, {
      file,
      line,
    });
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    line = lineAt(start);
    if (token === "{") throw refuse("This entry lacks a closing brace or quotation mark");
    if (!allowed.includes(token[0]!)) throw refuse(`JSON cannot have ${excerpt(token[0]!)} here`);
    if (isList) allowed = FOLLOWERS[token[0]!]!;
    if (token.length === 1) continue;
    const entry = { ...entryOf(token, refuse), line, start, end: start + token.length };
    if (entries.push(entry) > LIMITS.rows) throw overLimit(LIMITS.rows, "hosts", { file, line });
  }
  if (isList && allowed !== "") throw refuse("The list has no closing ]");
  return entries;
}

/** An entry as one line. */
export function entryText({ host, ...rest }: Omit<HostsEntry, "line">): string {
  const { port, upgradeDomain, adminState, maintenanceExpireTimeInMS } = rest;
  const fields = { hostName: host, port, upgradeDomain, adminState, maintenanceExpireTimeInMS };
  return JSON.stringify(fields, null, 1).replace(/,\n/g, ",").replace(/\n ?/g, "");
}

/** The text of an entry with one field set, or without it, in the entry's own layout. */
export function withField(entry: string, key: string, value: string | number | undefined): string {
  const fields = [...entry.matchAll(FIELD)];
  const isNamed = (name: string) => JSON.parse(name) === key;
  if (fields.some(([, , name]) => isNamed(name!))) {
    const edited = entry.replace(FIELD, (field, gap, name, colon) => {
      if (!isNamed(name)) return field;
      return value === undefined ? "" : gap + name + colon + JSON.stringify(value);
    });
    return edited.replace(/^\{\s*,/, "{");
  }
  if (value === undefined) return entry;
  const { 0: last, 1: gap, 3: colon, index } = fields.at(-1)!;
  const space = gap!.replace(",", "") || colon!.split(":")[1];
  const end = index + last.length;
  return `${entry.slice(0, end)},${space}"${key}"${colon}${JSON.stringify(value)}${entry.slice(end)}`;
}

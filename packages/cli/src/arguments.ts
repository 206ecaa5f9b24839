import { parseArgs } from "node:util";
import { TopoError } from "@topo/core";
import type { Command, Options, Values } from "./command";

export function usageError(message: string): TopoError {
  return new TopoError("usage", message);
}

export function parseArguments(name: string, command: Command, args: string[]) {
  const refuse = (cause: string) => usageError(`${cause}. See: topo ${name} --help`);
  const options = Object.entries(command.options).map(([flag, { value, multiple = false }]) => [
    flag,
    { type: value ? "string" : "boolean", multiple },
  ]);
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({
      args,
      options: Object.fromEntries(options),
      allowPositionals: true,
      tokens: true,
    });
  } catch (error) {
    // Node's advice after the first sentence is about its own syntax.
    throw refuse((error as Error).message.split(/\.\s/)[0]!);
  }
  // Node keeps the last value in silence, and the first would look as if it had been heeded.
  const given = new Set<string>();
  for (const token of parsed.tokens ?? []) {
    if (token.kind !== "option" || command.options[token.name]?.multiple) continue;
    if (given.has(token.name) && token.value !== undefined)
      throw refuse(`--${token.name} is given twice`);
    given.add(token.name);
  }
  const operands: string[] = [];
  let list = operands;
  for (const token of parsed.tokens ?? []) {
    if (token.kind === "positional") list.push(token.value);
    else if (token.kind !== "option" || !command.options[token.name]?.gathers) list = operands;
    else list = parsed.values[token.name] as string[];
  }
  const { min, max } = command.operands;
  if (operands.length < min) throw refuse(`topo ${name} needs ${command.usage}`);
  if (operands.length > max) {
    const mayBeTable = max === 0 && "table" in command.options && !given.has("table");
    const hint = mayBeTable ? "; a table is named with --table FILE" : "";
    throw refuse(`Unexpected argument ${operands[max]}${hint}`);
  }
  return { values: parsed.values as Values<Options>, operands };
}

/** The value of a numeric option; undefined when it was not given. */
export function numberOption(
  flag: string,
  text: string | undefined,
  { min = 0, max = Number.MAX_SAFE_INTEGER, whole = true } = {},
): number | undefined {
  if (text === undefined) return undefined;
  const number = text.trim() === "" ? Number.NaN : Number(text);
  if (number >= min && number <= max && (!whole || Number.isInteger(number))) return number;
  const kind = whole ? "whole number" : "number";
  throw usageError(`--${flag} takes a ${kind}${rangeText(min, max)}, not "${text}".`);
}

function rangeText(min: number, max: number): string {
  if (max < Number.MAX_SAFE_INTEGER) return ` from ${min} to ${max}`;
  return min > Number.MIN_SAFE_INTEGER ? ` of ${min} or more` : "";
}

/** The value of an option that takes one of a few words; undefined when it was not given. */
export function choiceOption<Choice extends string>(
  flag: string,
  text: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (text === undefined) return undefined;
  const choice = choices.find((word) => word.toLowerCase() === text.toLowerCase());
  if (choice !== undefined) return choice;
  throw usageError(`--${flag} takes one of ${choices.join(", ")}, not "${text}".`);
}

/** The hosts and paths of a flag that may be repeated, or hold a list with commas. */
export function hostsOption(texts: readonly string[]): string[] {
  // A rack's name may hold a comma, but hardly one that a slash follows.
  return texts
    .flatMap((text) => text.split(text[0] === "/" ? /,(?=\/)/ : ","))
    .map((item) => item.trim());
}

/** It must be known even when the arguments are refused, as Nagios has its own exit statuses. */
export const asksForNagios = (args: readonly string[]) =>
  /(^|\0)--format[\0=]nagios(\0|$)/i.test(args.join("\0"));

const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
type Unit = keyof typeof MILLISECONDS;

const PART = /(\d*\.?\d+) *(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?) */g;

/**
 * Milliseconds, from `90s`, `30m` or `1h30m`; undefined when the flag was not given. A number alone
 * is refused, unless the flag is documented to take one in the unit `bare`.
 */
export function durationOption(
  flag: string,
  text: string | undefined,
  // Node's timers cannot wait for 25 days.
  { bare, max = "24d" }: { readonly bare?: Unit; readonly max?: string } = {},
): number | undefined {
  if (text === undefined) return undefined;
  const length = lengthOf(bare && /^[\d.]+$/.test(text) ? text + bare : text);
  if (length > 0 && length <= lengthOf(max)) return length;
  const wanted = length > 0 ? `at most ${max}` : "a duration with a unit, such as 90s, 30m or 2h";
  throw usageError(`--${flag} takes ${wanted}, not "${text}".`);
}

function lengthOf(text: string): number {
  let length = 0;
  const rest = text
    .trim()
    .toLowerCase()
    .replace(PART, (_, count: string, unit: string) => {
      length += Number(count) * MILLISECONDS[(unit === "ms" ? unit : unit[0]) as Unit];
      return "";
    });
  return rest === "" ? Math.round(length) : Number.NaN;
}

/** `--timeout` in milliseconds. */
export function timeoutOf(values: { readonly timeout?: string }): number | undefined {
  return durationOption("timeout", values.timeout, { bare: "s", max: "1h" });
}

import { TopoError } from "@topo/core";

/** A value, with its variables expanded, and the place that set it. */
export interface Setting {
  readonly name: string;
  readonly value: string;
  readonly file: string;
  readonly line: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

const VARIABLE = /\$\{([^}$ ]+)\}/;
/** Hadoop's own limit, which also ends a loop over several keys. */
const MAX_SUBSTITUTIONS = 20;

/** Expands variables from the left. As in Hadoop, an unset one stays and ends the expansion. */
export function substitute(
  setting: Setting,
  rawValue: (name: string) => string | undefined,
  env: Environment,
): string {
  let text = setting.value;
  for (let round = 0; round < MAX_SUBSTITUTIONS; round++) {
    const [reference, name] = VARIABLE.exec(text) ?? [];
    if (!reference || !name) return text;
    const value = environmentValue(name, env) ?? rawValue(name);
    if (value === undefined) return text;
    if (value.includes(reference)) return setting.value;
    text = text.replace(reference, () => value);
  }
  const message = `${setting.name} needs ${MAX_SUBSTITUTIONS} or more substitutions. Look for variables that refer to each other.`;
  throw new TopoError("invalid-setting", message, setting);
}

/** The trimmed value, for a setting that is of no use with a variable left in it. */
export function usableValue(setting: Setting): string {
  const reference = VARIABLE.exec(setting.value)?.[0];
  if (reference === undefined) return setting.value.trim();
  const message = `${setting.name} uses ${reference}, which is not set here. Set it in the configuration; Java's -D properties cannot be seen.`;
  throw new TopoError("invalid-setting", message, setting);
}

/** `env.NAME`, `env.NAME-if-unset` or `env.NAME:-if-unset-or-empty`. */
function environmentValue(variable: string, env: Environment): string | undefined {
  const [, name, operator, otherwise] = /^env\.(.*?)(?:(:?-)(.*))?$/s.exec(variable) ?? [];
  if (name === undefined) return undefined;
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  return operator === ":-" ? value || otherwise : (value ?? otherwise);
}

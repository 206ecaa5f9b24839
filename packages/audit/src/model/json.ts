import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import * as v from "valibot";

export const WHOLE = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** Checks JSON against a schema. `refuse` is given a cause such as `its "hosts[2].name" is absent`. */
export function parseJson<Schema extends v.GenericSchema>(
  schema: Schema,
  json: unknown,
  refuse: (cause: string) => Error,
): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(
    schema,
    { ...Object(json) },
    { abortEarly: true },
  );
  if (success) return output;
  const [{ path = [], input }] = issues;
  const steps = path.map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${key}`));
  throw refuse(
    `its "${steps.join("").slice(1)}" is ${input === undefined ? "absent" : "not valid"}`,
  );
}

export const damagedPlan = (file: string) => (cause: string) =>
  new TopoError("invalid-json", `The plan is damaged: ${cause}. Make a new plan.`, { file });

/** One file of a plan's folder. It is refused if its version is above `newest`. */
export function parsePlanFile<Schema extends v.GenericSchema>(
  schema: Schema,
  input: string | Uint8Array | undefined,
  { file, newest = Infinity }: { file: string; newest?: number },
): v.InferOutput<Schema> {
  const damaged = damagedPlan(file);
  if (input === undefined) throw damaged("this file is missing");
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(decodeText(input));
  } catch {
    throw damaged("this JSON is cut short or garbled");
  }
  if (typeof json?.version === "number" && json.version > newest) {
    const message = `A newer topo wrote this plan (version ${json.version}). Upgrade topo.`;
    throw new TopoError("invalid-json", message, { file });
  }
  return parseJson(schema, json, damaged);
}

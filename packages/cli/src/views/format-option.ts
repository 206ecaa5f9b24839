import { choiceOption, usageError } from "../arguments";

/** The format that --format or --json asks for. The first of `formats` is the default. */
export function formatOption<Format extends string>(
  values: { readonly format?: string; readonly json?: boolean },
  formats: readonly Format[],
): Format {
  const format = choiceOption(
    "format",
    values.format ?? (values.json ? "json" : undefined),
    formats,
  );
  if (values.json && format !== "json")
    throw usageError(`Give --json or --format ${format}, not both.`);
  return format ?? formats[0]!;
}

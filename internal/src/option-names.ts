/**
 * A library's message names an option in backticks, as in "Set `prefix`." This puts in what the
 * reader knows it as: a flag of the command, or a control of the page.
 */
export function respellOptions(message: string, names: Readonly<Record<string, string>>): string {
  return message.replace(/`(\w+)`/g, (whole, option: string) =>
    Object.hasOwn(names, option) ? names[option]! : whole,
  );
}

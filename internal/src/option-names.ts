/** A library's message names an option in backticks, as in "Set `prefix`." */
const OPTION = /`(\w+)`/g;

/** `logDirs` is --log-dirs. */
export const flagOf = (option: string): string =>
  `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;

/** For a text in which every option is also a flag of the command. */
export const optionsAsFlags = (text: string): string =>
  text.replace(OPTION, (_, option: string) => flagOf(option));

/** Puts in what the reader knows each option as: a flag of the command, or a control of the page. */
export function respellOptions(message: string, names: Readonly<Record<string, string>>): string {
  return message.replace(OPTION, (whole, option: string) =>
    Object.hasOwn(names, option) ? names[option]! : whole,
  );
}

/** A mistyped option must not pass in silence: `fails: ["/rack1"]` would lose nothing. */
export function unknownOption(options: object, names: readonly string[]): string | undefined {
  for (const name in options) {
    // `includes` is a call that the engine cannot inline, and this runs for every block placed.
    let at = 0;
    while (at < names.length && names[at] !== name) at++;
    if (at < names.length || options[name as keyof object] === undefined) continue;
    return `There is no option "${name}". The options are ${names.toSorted().join(", ")}.`;
  }
  return undefined;
}

/**
 * The runnable examples of a Markdown page, in order. A `console` block is `$ command` lines, each
 * followed by its output. A `js` block is a module, and a `text` block right after it is its output.
 * @param {string} markdown
 * @returns {{ command?: string, module?: string, output?: string, line: number }[]}
 */
export function examplesOf(markdown) {
  const blocks = [...markdown.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map((match) => ({
    language: match[1],
    body: match[2] ?? "",
    line: markdown.slice(0, match.index).split("\n").length,
  }));
  return blocks.flatMap(({ language, body, line }, index) => {
    if (language === "console") return commandsOf(body).map((command) => ({ ...command, line }));
    if (language !== "js") return [];
    const next = blocks[index + 1];
    return [{ module: body, output: next?.language === "text" ? next.body : undefined, line }];
  });
}

/** @param {string} body @returns {{ command?: string, output?: string }[]} */
function commandsOf(body) {
  return body
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => {
      // A backslash at the end of a line continues the command.
      const [command = entry] = entry.match(/^(?:.*\\\n)*.*\n/) ?? [];
      return { command, output: entry.slice(command.length) };
    });
}

/**
 * Whether output is as printed in the docs, where a line of `…` stands for any lines.
 * @param {string} printed
 * @param {string} actual
 */
export function matchesOutput(printed, actual) {
  const pattern = printed
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .map((line) => (line.trim() === "…" ? "(?:.*\\n)*" : `${line}\\s*?\\n`));
  return new RegExp(`^${pattern.join("")}$`).test(`${actual.trimEnd()}\n`);
}

// Output that was copied from a terminal has the shell's prompt above it, and often the next below.

/** `$`, `[hdfs@nn1 ~]$`, `hdfs@nn1:~$`, `hdfs@nn1 ~ %` or `bash-4.2#`, and any command after it. */
const PROMPT =
  /^(?:\([\w.-]+\) )?(?:\$|\[[^\]@]+@[^\]]+\] ?[$#%]|[\w.-]+@[\w.-]+(?::[^$#]*[$#]| \S+ %)|-?[a-z]*sh-[\d.]+[$#])(?:\s|$)/;

/** The text with a prompt on its first and last lines blanked, so that the other lines keep their numbers. */
export function withoutPrompts(whole: string): string {
  let text = whole;
  for (;;) {
    const end = text.trimEnd().length;
    const start = text.lastIndexOf("\n", end - 1) + 1;
    if (!isPrompt(text, start)) break;
    text = text.slice(0, start);
  }
  const start = text.length - text.trimStart().length;
  return isPrompt(text, start)
    ? text.slice(0, start) + text.slice(text.indexOf("\n", start))
    : text;
}

const isPrompt = (text: string, start: number) =>
  PROMPT.test(text.slice(start, start + 200).split("\n", 1)[0]!);

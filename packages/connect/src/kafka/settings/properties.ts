import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type ErrorCode, TopoError } from "@topo/core";
import { decodeText, lineCounter } from "@topo/inventory";
import { Pair, parseLines } from "dot-properties";

const SETTING = /^[a-z][a-z\d]*(?:\.[a-z\d_-]+)+$/;
const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;
/** Names that librdkafka and kcat have, and Java has not. */
const LIBRDKAFKA =
  /^[ \t]*(?:sasl\.(?:mechanisms|username|password)|ssl\.(?:ca|certificate|key)\.(?:location|pem))\b/m;
/** The settings that hold no secret, so long as no other line has run into them. */
const OPEN_SETTING = /\.(?:protocol|mechanisms?|servers|location|type|class|name|ms)$/;
const OPEN_VALUE = /^(?!.*(?:password|secret))[\w./,:-]*$/i;
const JAAS_WORDS = /^(?:username|password|required|(?:[a-z]+\.)+\w+LoginModule)$/;
const HINTS = [
  [/=/, " Its line seems to run into the next one."],
  [/^["']|\s#/, " Quotes, and a comment on the same line, count as a part of the value."],
] as const;

/**
 * A client's properties file, in Java's dialect or librdkafka's. A line that lacks its end, or has a
 * stray backslash, takes in the next one. So any value may hold a password, and no error quotes one.
 */
export class Properties {
  /** Why Kafka's scripts would misread the file, if they would. */
  readonly notForJava: string | undefined;
  readonly #pairs = new Map<string, { value: string; line: number }>();

  static async read(file: string, cwd: string): Promise<Properties> {
    const bytes = await readFile(resolve(cwd, file)).catch(({ code }) => {
      throw new TopoError("cannot-read", `Cannot read it (${code}). Check the path.`, { file });
    });
    return new Properties(bytes, file, cwd);
  }

  constructor(
    bytes: Buffer,
    readonly file: string,
    readonly cwd: string,
  ) {
    const [latin1, unicode] = [bytes.toString("latin1"), decodeText(bytes)];
    const isMarked = BYTE_ORDER_MARK.test(latin1);
    const isJava = !LIBRDKAFKA.test(unicode) || /^[ \t]*sasl\.jaas\.config/m.test(unicode);
    // Java reads Latin-1, and librdkafka has no escapes.
    const written = isJava ? (isMarked ? unicode : latin1) : unicode.replaceAll("\\", "\\\\");
    const text = written.replace(/\r\n?/g, "\n");
    const lineAt = lineCounter(text);
    for (const pair of parseLines(text, true)) {
      if (!(pair instanceof Pair)) continue;
      this.#pairs.set(pair.key, { value: pair.value.trim(), line: lineAt(pair.range![0]) });
    }
    if (!this.keys.some((key) => SETTING.test(key))) {
      const message =
        "It holds no setting. Write one a line, as in security.protocol=SSL, or leave out `commandConfig`.";
      throw new TopoError("invalid-setting", message, { file });
    }
    // Java takes the mark of UTF-8 for a part of the first line, which harms no comment.
    const isMisread = isMarked && !/^\xef\xbb\xbf[#!\r\n]/.test(latin1);
    if (!isJava) this.notForJava = "has librdkafka's names. Write it with Java's";
    else if (isMisread) this.notForJava = "has a byte-order mark. Save it as plain UTF-8";
  }

  get keys(): string[] {
    return [...this.#pairs.keys()];
  }

  /** Empty for a key with no value. */
  get(key: string): string | undefined {
    return this.#pairs.get(key)?.value;
  }

  /** The first of some names for a setting that has a value. */
  find(...keys: string[]): string | undefined {
    return keys.find((key) => this.get(key));
  }

  /** `rest` follows the key, in a sentence. */
  fault(key: string, rest: string, code: ErrorCode = "invalid-setting"): TopoError {
    const { value, line } = this.#pairs.get(key)!;
    const hint = HINTS.find(([sign]) => sign.test(value))?.[1] ?? "";
    return new TopoError(code, `${key} ${rest}${hint}`, { file: this.file, line });
  }

  /** The file that a setting names. */
  load(key: string): Promise<Buffer> {
    return readFile(resolve(this.cwd, this.get(key)!)).catch(({ code }) => {
      throw this.fault(key, `names a file that cannot be read (${code}).`, "cannot-read");
    });
  }

  /** Another program's message, without the words of this file that could be secret. */
  conceal(message: string): string {
    const secrets = Array.from(this.#pairs)
      .flatMap(([key, { value }]) => {
        if (!SETTING.test(key) || value === "") return [key, value];
        return OPEN_SETTING.test(key) && OPEN_VALUE.test(value) ? [] : value;
      })
      .flatMap((text) => text.split(/[\s"'=;]+/))
      .filter((word) => !JAAS_WORDS.test(word))
      // Java's parser quotes the pieces of a password that lacks its quotes.
      .flatMap((word) => [word, ...word.split(/[^\p{L}\p{N}]+/u)])
      .map((word) => word.toLowerCase());
    const isSecret = (word: string) =>
      secrets.some((secret) => (secret.length > 3 ? word.includes(secret) : word === secret));
    return message.replace(/[^\s"'=;]+/g, (word) => (isSecret(word.toLowerCase()) ? "…" : word));
  }
}

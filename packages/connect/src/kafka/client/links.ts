import { isIP } from "node:net";
import { type API, apiVersionsV3, Connection } from "@platformatic/kafka";
import { TopoError } from "@topo/core";
import { remembered, splitPort } from "topo-internal";
import type { Security } from "../settings/settings";
import { causeOf } from "./causes";

/** A broker that takes longer to say which requests it knows is taken not to answer. */
const GREETING_MS = 5000;
/** The library's own limits leave a connection in no known state, so topo keeps the time. */
const NEVER = 2 ** 31 - 1;

export type Send = <Args extends unknown[], Answer>(
  api: API<Args, Answer>,
  ...args: Args
) => Promise<Answer>;

const LOGGING_IN_AGAIN = "reauthenticating";

/** A broker hangs up on a request that comes in the middle of a login. */
async function send<Args extends unknown[], Answer>(
  connection: Connection,
  api: API<Args, Answer>,
  ...args: Args
): Promise<Answer> {
  if (connection.status === LOGGING_IN_AGAIN) await connection.ready();
  return api.async(connection, ...args);
}

/** The connection to one address. After a failure, the next exchange opens a new one. */
export class Link {
  /** The newest version of each request that the broker knows, by the request's key. */
  versions: ReadonlyMap<number, number> = new Map();
  #connection: Connection | undefined;
  /** A broker answers in order, so a limit must not start before the earlier answers are in. */
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(
    readonly address: string,
    readonly security: Security,
    readonly timeout: number,
    readonly greetingTimeout: number,
  ) {}

  /** As of the last exchange. */
  knows({ key, version }: { key: number; version: number }): boolean {
    return (this.versions.get(key) ?? -1) >= version;
  }

  /** Makes sure that the broker answers, then lets `talk` send requests. */
  exchange<Result>(talk: (send: Send) => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(async () => {
      const { apiKeys } = await this.#within(this.greetingTimeout, this.#greet());
      this.versions = new Map(apiKeys.map(({ apiKey, maxVersion }) => [apiKey, maxVersion]));
      const connection = this.#connection!;
      return talk((api, ...args) => this.#within(this.timeout, send(connection, api, ...args)));
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  close(): void {
    this.#isClosed = true;
    this.#drop();
  }

  #drop(): void {
    // Only an error makes the library clear its timers.
    this.#connection?.socket?.destroy(new Error("closed"));
    this.#connection = undefined;
  }

  async #greet() {
    if (this.#isClosed) throw new Error("it is no longer asked");
    if (!this.#connection?.isConnected() && this.#connection?.status !== LOGGING_IN_AGAIN) {
      this.#drop();
      const { host, port } = splitPort(this.address);
      const limits = { connectTimeout: NEVER, requestTimeout: NEVER };
      const options = { ...this.security, ...limits, tlsServerName: !isIP(host) };
      // Each error also fails the call that it concerns.
      const connection = new Connection("topo", options).on("error", () => {});
      // When a broker hangs up, the library keeps its timer for logging in again.
      this.#connection = connection.once("close", () => connection.close(() => {}));
      await connection.connect(host, port!);
    }
    return send(this.#connection, apiVersionsV3.api, "topo", "1");
  }

  /** An answer that holds error codes is still an answer: the caller knows which of them matter. */
  async #within<Answer>(limit: number, answer: Promise<Answer>): Promise<Answer> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, fail) => {
      timer = setTimeout(fail, limit, { code: "ETIMEDOUT", limit });
    });
    try {
      return await Promise.race([answer, late]);
    } catch (error) {
      const { response } = error as { response?: Answer };
      if (response) return response;
      this.#drop();
      throw new TopoError("cannot-read", `${this.address} ${causeOf(error, this.security)}`);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The connections to a cluster's brokers. */
export class Links {
  readonly #links = new Map<string, Link>();
  readonly #addresses: Set<string>;
  #contact: Link | undefined;

  constructor(
    seeds: readonly string[],
    readonly security: Security,
    readonly timeout: number,
    readonly greetingTimeout = GREETING_MS,
  ) {
    this.#addresses = new Set(seeds);
  }

  to(address: string): Link {
    const { security, timeout, greetingTimeout } = this;
    this.#addresses.add(address);
    return remembered(
      this.#links,
      address,
      () => new Link(address, security, timeout, greetingTimeout),
    );
  }

  /** Any broker that answers; the same one while it does, so that no answer is older than the last. */
  async any(): Promise<Link> {
    const greet = (link: Link) => link.exchange(async () => link);
    const kept = this.#contact && (await greet(this.#contact).catch(() => undefined));
    this.#contact =
      kept ??
      (await Promise.any([...this.#addresses].map((address) => greet(this.to(address)))).catch(
        ({ errors }: AggregateError) => {
          throw errors[0];
        },
      ));
    return this.#contact!;
  }

  close(): void {
    for (const link of this.#links.values()) link.close();
  }
}

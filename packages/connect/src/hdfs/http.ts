import type { IncomingMessage } from "node:http";
import { isTopoError, TopoError } from "@topo/core";
import { logIn, NoEntry } from "./login";
import type { Access } from "./name-node";

export type WebAccess = Access & { readonly signal?: AbortSignal };

export interface Page {
  readonly origin: string;
  readonly page: "jmx" | "conf" | "fsck";
  readonly parameters?: Readonly<Record<string, string>>;
  /** `OPTIONS` passes the login, and runs nothing. */
  readonly method?: "OPTIONS";
}

export const WEB_PORT = "The NameNode's web port is usually 9870, or 50070 in Hadoop 2.";

export const unreadable = (origin: string, cause: string) =>
  new TopoError("cannot-read", cause, { file: origin });

function reasonFor({ code = "", message }: NodeJS.ErrnoException): string {
  if (code === "ECONNREFUSED") return `Nothing listens there. Check that it runs. ${WEB_PORT}`;
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return "Its name does not resolve. Check it.";
  if (code === "EPROTO") return "It does not speak TLS. Try http://.";
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID")
    return `Its certificate is for another name. Give the name that it has. ${message}.`;
  if (/CERT|SIGNATURE/.test(code)) {
    return `Its certificate is not trusted: ${message}. Name your CA's file in NODE_EXTRA_CA_CERTS, or use \`tools\`.`;
  }
  return `It gave no HTTP answer: ${message}. Check the address, and http or https. ${WEB_PORT}`;
}

async function refusal(origin: string, response: IncomingMessage): Promise<TopoError> {
  const { statusCode = 0, headers } = response;
  if (statusCode === 401 || statusCode === 403) {
    const cause = `It does not let this user in (HTTP ${statusCode}). Check dfs.cluster.administrators, or give \`namenode\` the name service, and topo runs hdfs.`;
    return new NoEntry(origin, cause);
  }
  if (headers.location) {
    const to = URL.parse(headers.location, origin)?.origin;
    return unreadable(
      origin,
      `It redirects to ${to}, which topo never follows. Give the NameNode's own address.`,
    );
  }
  const { value: start } = await response[Symbol.asyncIterator]().next();
  const cause = `${start}`.includes("Hadoop IPC port")
    ? "This is Hadoop's RPC port."
    : `It answers HTTP ${statusCode}, which a working NameNode does not.`;
  return unreadable(origin, `${cause} ${WEB_PORT}`);
}

/** Parameters are encoded here, so that no value can add another. */
async function send(
  { origin, page, parameters, method }: Page,
  { timeout, user, signal, addresses }: WebAccess,
  cookie: string | undefined,
): Promise<IncomingMessage> {
  const client = await (origin.startsWith("https:") ? import("node:https") : import("node:http"));
  // The fsck of older releases refuses a user's name that is not the login's.
  const identity = cookie && page === "fsck" ? undefined : { "user.name": user };
  const query = new URLSearchParams({ ...parameters, ...identity });
  const headers = { accept: "application/json, */*", ...(cookie && { cookie }) };
  const options = { method, agent: false, headers, signal, timeout };
  const request = client.request(`${origin}/${page}?${query}`, options);
  let response: IncomingMessage | undefined;
  request.on("timeout", () => {
    const cause = `It sent nothing for ${timeout / 1000} s. Check the address and the firewall, or raise \`timeout\`.`;
    (response ?? request).destroy(unreadable(origin, cause));
  });
  try {
    response = await new Promise<IncomingMessage>((done, fail) => {
      request.on("response", done).on("error", fail).end();
    });
    const { remoteAddress } = response.socket;
    if (remoteAddress) addresses.set(origin, remoteAddress);
    return response;
  } catch (error) {
    throw isTopoError(error) ? error : unreadable(origin, reasonFor(error as Error));
  }
}

/** Logs in when the server asks for Kerberos: at first, and whenever the cookie has run out. */
async function sendLoggedIn(page: Page, access: WebAccess): Promise<IncomingMessage> {
  const { origin } = page;
  const { cookies } = access;
  const held = cookies.get(origin);
  const response = await send(page, access, await held);
  if (response.statusCode !== 401 || !/negotiate/i.test(`${response.headers["www-authenticate"]}`))
    return response;
  response.destroy();
  let cookie = cookies.get(origin);
  // Requests that are refused together share one login.
  if (!cookie || cookie === held) {
    cookie = logIn(origin, page.page, access);
    cookies.set(origin, cookie);
    cookie.catch(() => cookies.delete(origin));
  }
  return send(page, access, await cookie);
}

export async function* streamPage(
  page: Page,
  access: WebAccess,
  maxBytes = Infinity,
): AsyncGenerator<Buffer> {
  const { origin } = page;
  const response = await sendLoggedIn(page, access);
  try {
    if (response.statusCode !== 200) throw await refusal(origin, response);
    let size = 0;
    for await (const chunk of response) {
      size += chunk.length;
      if (size > maxBytes)
        throw unreadable(origin, `/${page.page} is over ${maxBytes / 2 ** 20} MiB.`);
      yield chunk;
    }
  } catch (error) {
    if (isTopoError(error)) throw error;
    const cut = "Its answer was cut short. Check that the NameNode runs, then try again.";
    throw unreadable(origin, cut);
  } finally {
    response.destroy();
  }
}

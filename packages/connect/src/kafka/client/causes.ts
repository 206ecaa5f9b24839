import { protocolErrors, protocolErrorsCodesById } from "@platformatic/kafka";
import { TopoError } from "@topo/core";
import { type Action, CLUSTER, notAllowed } from "../rights";
import type { Security } from "../settings/settings";

interface Failure {
  readonly code?: string;
  readonly message?: string;
  readonly limit?: number;
  readonly apiId?: string;
  readonly cause?: Failure;
  readonly errors?: readonly Failure[];
}

function chainOf(failure: Failure | undefined): Failure[] {
  return failure ? [failure, ...chainOf(failure.cause ?? failure.errors?.[0])] : [];
}

/** Why a connection failed and what to do, as the rest of a sentence that starts with its address. */
export function causeOf(error: unknown, { tls, sasl }: Security): string {
  const chain = chainOf(error as Failure);
  const { message = "", limit = 0 } = chain.at(-1)!;
  const codes = chain.flatMap(({ code, apiId }) => [code, apiId]).join(" ");
  const listener =
    "Check that this is a Kafka broker's port, and that security.protocol in `commandConfig` is its listener's.";
  const certificate = "If it wants a client certificate, check the key store in `commandConfig`.";
  const causes: [RegExp, string][] = [
    [/ECONNREFUSED/, "refused the connection. Check the port, and that the broker is running."],
    [
      /ENOTFOUND|EAI_AGAIN/,
      "has a name that does not resolve here. Check its spelling, and that this machine knows the names in the brokers' advertised.listeners.",
    ],
    [/EHOSTUNREACH|ENETUNREACH/, "cannot be reached. Check the network and its firewalls."],
    [
      /ETIMEDOUT/,
      `gave no answer in ${limit ? `${limit / 1000} s` : "time"}. Check the broker, its controller and any firewall, or raise \`timeout\`.`,
    ],
    [
      /UNSUPPORTED_SASL_MECHANISM|ILLEGAL_SASL_STATE/,
      `does not take ${sasl?.mechanism} logins. Check sasl.mechanism and security.protocol in \`commandConfig\`.`,
    ],
    [
      /SASL_AUTHENTICATION_FAILED/,
      "refused the login. Check the username and password in `commandConfig`.",
    ],
    [
      /ALTNAME/,
      "has a certificate for another name. Use a name that is in it, or issue one for this name.",
    ],
    [/ALERT_(?:BAD_CERT|CERT|UNKNOWN_CA|HANDSHAKE)/, `refused the connection. ${certificate}`],
    [
      /CERT|UNABLE_TO_VERIFY/,
      `has a certificate that is not trusted (${message}). Check the trust store in \`commandConfig\`.`,
    ],
  ];
  const known = causes.find(([pattern]) => pattern.test(codes));
  if (known) return known[1];
  // A broker that dislikes a client hangs up, and does not say why.
  const spoken = `${tls ? "over" : "without"} TLS${sasl ? "" : ", with no login"}`;
  return `does not answer as Kafka ${spoken}. ${listener}${tls ? ` ${certificate}` : ""}`;
}

export interface Answered {
  readonly errorCode: number;
  readonly errorMessage?: string | null;
  readonly resourceName?: string;
}

export const GONE = "UNKNOWN_TOPIC_OR_PARTITION";
export const FORBIDDEN = "TOPIC_AUTHORIZATION_FAILED";
const LASTING = ["INVALID_CONFIG", "POLICY_VIOLATION", "LOG_DIR_NOT_FOUND"];

/** Kafka's name for an answer's error, such as `NOT_CONTROLLER`, or `NONE`. */
export function errorOf({ errorCode }: Answered): string {
  return protocolErrorsCodesById[errorCode] ?? `error ${errorCode}`;
}

/** Throws for the first answer that has an error other than those named. */
export function check(action: Action, answers: readonly Answered[], ...harmless: string[]): void {
  const failed = answers.find((each) => each.errorCode !== 0 && !harmless.includes(errorOf(each)));
  if (!failed) return;
  const name = errorOf(failed);
  if (name === FORBIDDEN) throw notAllowed([action, `topic ${failed.resourceName ?? "*"}`]);
  if (name === "CLUSTER_AUTHORIZATION_FAILED") throw notAllowed([action, CLUSTER]);
  const said = failed.errorMessage || protocolErrors[name]?.message;
  const code = LASTING.includes(name) ? "invalid-setting" : "cannot-read";
  throw new TopoError(code, `Kafka did not ${action} (${name}): ${said}`);
}

import type { Agent, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import {
  ConflictError,
  type ErrorBody,
  InputError,
  messageOf,
  NotFoundError,
  PkwnError,
} from "@pkwn/protocol";
import { parseJson } from "@pkwn/protocol/internal";

/** The daemon did not answer, or the connection broke. The request may or may not have arrived. */
export class UnreachableError extends PkwnError {
  override readonly name = "UnreachableError";

  constructor(message: string, options?: ErrorOptions) {
    super("daemon_unreachable", message, options);
  }
}

export interface HttpRequest {
  method: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
  signal?: AbortSignal;
}

/** Closes unused connections before the server does. It never ends a request under way. */
const IDLE_CONNECTION_MS = 4000;

const agents = new Map<string, Agent>();

/** Resolves once the headers are in, whatever the status and however long that takes. */
export function sendHttp(url: URL, { body, ...options }: HttpRequest): Promise<IncomingMessage> {
  // An `import` of these evaluates their lazy exports, which loads all of fetch.
  const http =
    url.protocol === "https:"
      ? process.getBuiltinModule("node:https")
      : process.getBuiltinModule("node:http");
  const agent =
    agents.get(url.protocol) ?? new http.Agent({ keepAlive: true, timeout: IDLE_CONNECTION_MS });
  agents.set(url.protocol, agent);

  return new Promise((resolve, reject) => {
    http
      .request(url, { ...options, agent }, resolve)
      .on("error", (cause) => {
        const reason = cause.message || (cause as NodeJS.ErrnoException).code;
        const message = `No answer from ${url.origin} (${reason}). Check that the daemon is running.`;
        reject(new UnreachableError(message, { cause }));
      })
      .end(body);
  });
}

export async function* readChunks(response: IncomingMessage): AsyncGenerator<string> {
  try {
    yield* response.setEncoding("utf8");
  } catch (cause) {
    throw new UnreachableError(`The connection to the daemon broke (${messageOf(cause)}).`, {
      cause,
    });
  }
}

/** The body as JSON, or nothing if it is not JSON. */
export async function readJson(response: IncomingMessage): Promise<unknown> {
  const chunks = await Array.fromAsync(readChunks(response));
  return parseJson(chunks.join(""));
}

const ERROR_CLASSES: Readonly<Record<number, typeof PkwnError>> = {
  400: InputError,
  404: NotFoundError,
  409: ConflictError,
  413: InputError,
};

/** What a proxy answers, or a server that is closing, while the daemon is away. */
const GATEWAY_STATUSES = new Set([502, 503, 504]);

export async function readError(url: URL, response: IncomingMessage): Promise<PkwnError> {
  const status = response.statusCode ?? 0;
  const { error } = ((await readJson(response)) ?? {}) as Partial<ErrorBody>;
  if (typeof error?.code === "string" && typeof error.message === "string") {
    return toError(error, status);
  }
  if (GATEWAY_STATUSES.has(status)) {
    return new UnreachableError(
      `${url.origin} answered ${status}. Check that the daemon is running.`,
    );
  }
  return notPkwn(url, status);
}

export function toError({ code, message }: ErrorBody["error"], status: number): PkwnError {
  return code === "shutting_down"
    ? new UnreachableError(message)
    : new (ERROR_CLASSES[status] ?? PkwnError)(code, message);
}

export function notPkwn(url: URL, status: number | undefined): PkwnError {
  return new PkwnError(
    "not_pkwn",
    `${url.origin} answered ${status}, but not as a pkwn daemon does. Check the URL.`,
  );
}

import type { Session } from "@pkwn/protocol";

export interface DaemonAddress {
  readonly url: string;
  readonly apiKey: string;
}

export interface FetchOptions extends Omit<RequestInit, "headers"> {
  headers?: Record<string, string>;
  /** The body. It makes POST the default method. */
  json?: unknown;
}

/** A request to the daemon, with its key. */
export function fetchFrom(
  { url, apiKey }: DaemonAddress,
  path: string,
  { json, headers, ...init }: FetchOptions = {},
): Promise<Response> {
  return fetch(url + path, {
    ...(json !== undefined && { method: "POST", body: JSON.stringify(json) }),
    headers: { authorization: `Bearer ${apiKey}`, ...headers },
    ...init,
  });
}

/** Like `fetchFrom`, but gives the answer's JSON and throws on an error status. */
export async function answerFrom<Answer>(
  daemon: DaemonAddress,
  path: string,
  options?: FetchOptions,
): Promise<Answer> {
  const response = await fetchFrom(daemon, path, options);
  const text = await response.text();
  if (!response.ok) {
    throw new Error(`${path} answered ${response.status}: ${text}`);
  }
  return text === "" ? (undefined as Answer) : JSON.parse(text);
}

export async function sessionsOf(daemon: DaemonAddress): Promise<Session[]> {
  return (await answerFrom<{ data: Session[] }>(daemon, "/v1/sessions")).data;
}

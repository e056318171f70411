import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Listening } from "../loopback.ts";
import { listen } from "../servers.ts";
import { deliver, jsonPayload } from "../vendors/delivery.ts";
import type { JsonResponse } from "../vendors/dialect.ts";
import { Refusal, refuseUnless } from "../vendors/refusal.ts";
import { Challenge, type LoginRequest, type LoginRules } from "./login-rules.ts";
import type { TokenIssuer } from "./token-issuer.ts";

/** An OAuth server whose user approves at once. Each broken rule is added to `rejections`. */
export function listenForLogins(
  rules: LoginRules,
  tokens: TokenIssuer,
  rejections: string[],
): Promise<Listening> {
  async function answer(incoming: IncomingMessage): Promise<JsonResponse> {
    try {
      return route(await readRequest(incoming, rules), rules, tokens);
    } catch (error) {
      if (error instanceof Challenge) {
        return error.response;
      }
      const { message } = error as Refusal;
      rejections.push(message);
      return { status: 400, body: { error: "invalid_request", error_description: message } };
    }
  }

  const server = createServer(async (incoming, response) => {
    await deliver(response, jsonPayload(await answer(incoming)));
  });
  return listen(server);
}

async function readRequest(incoming: IncomingMessage, rules: LoginRules): Promise<LoginRequest> {
  const { headers, method } = incoming;
  const url = new URL(incoming.url ?? "", `http://${headers.host}`);
  if (method === "GET") {
    return { url, headers, parameters: Object.fromEntries(url.searchParams) };
  }
  refuseUnless(headers["user-agent"]?.startsWith("pkwn/"), "The client does not say who it is.");
  const isForm = !rules.takesJson && Object.values(rules.paths).includes(url.pathname);
  const type = isForm ? "application/x-www-form-urlencoded" : "application/json";
  refuseUnless(headers["content-type"]?.startsWith(type), `The body must be ${type}.`);
  const body = await text(incoming);
  const parameters = isForm ? Object.fromEntries(new URLSearchParams(body)) : JSON.parse(body);
  return { url, headers, parameters };
}

function route(request: LoginRequest, rules: LoginRules, tokens: TokenIssuer): JsonResponse {
  switch (request.url.pathname) {
    case rules.paths.authorize:
      return authorize(request, rules, tokens);
    case rules.paths.token:
      return { status: 200, body: grantTokens(request, tokens) };
    case rules.paths.revoke:
      tokens.revoke(request);
      return { status: 200, body: {} };
    default:
      return (
        rules.serve?.(request, (authorization) => tokens.issueCode(authorization)) ?? {
          status: 404,
          body: {},
        }
      );
  }
}

function authorize(
  { parameters }: LoginRequest,
  rules: LoginRules,
  tokens: TokenIssuer,
): JsonResponse {
  const { redirect_uri = "", state, scope = "" } = parameters;
  refuseUnless(parameters.response_type === "code" && state, "A code request needs a state.");
  refuseUnless(parameters.code_challenge_method === "S256", "PKCE with S256 is required.");
  refuseUnless(rules.redirectUri.test(redirect_uri), `${redirect_uri} is not registered.`);
  refuseUnless(
    scope.split(" ").sort().join() === rules.scopes.toSorted().join(),
    `The scopes must be ${rules.scopes}.`,
  );
  refuseUnless(!rules.client || parameters.client_id === rules.client.clientId, "Unknown client.");

  const extra = rules.checkAuthorization?.(parameters);
  const code = tokens.issueCode({ ...parameters, ...extra });
  const location = `${redirect_uri}?${new URLSearchParams({ code, state, ...extra })}`;
  return { status: 302, headers: { location }, body: {} };
}

function grantTokens(request: LoginRequest, tokens: TokenIssuer): object {
  switch (request.parameters.grant_type) {
    case "authorization_code":
      return tokens.exchange(request);
    case "refresh_token":
      return tokens.refresh(request);
    default:
      throw new Refusal("The grant type is not supported.");
  }
}

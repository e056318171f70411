import { createHash, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { newId } from "../vendors/answer.ts";
import { refuseUnless } from "../vendors/refusal.ts";
import {
  Challenge,
  type LoginRequest,
  type LoginRules,
  MOCK_ACCOUNT,
  type MockGrant,
  type Parameters,
} from "./login-rules.ts";

const TOKEN_LIFETIME_SECONDS = 3600;
const INVALID_GRANT = {
  status: 400,
  body: { error: "invalid_grant", error_description: "Token has been expired or revoked." },
};

let signingKey: KeyObject | undefined;

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}

/** The codes and tokens of a mock OAuth server. Using a replaced refresh token ends its grant. */
export class TokenIssuer {
  /** How many refresh requests have come. */
  refreshes = 0;
  revocations = 0;
  readonly #rules: LoginRules;
  readonly #codes = new Map<string, MockGrant>();
  readonly #accessTokens = new Map<string, MockGrant>();
  readonly #refreshTokens = new Map<string, { grant: MockGrant; isSpent: boolean }>();

  constructor(rules: LoginRules) {
    this.#rules = rules;
  }

  accepts(accessToken: string | undefined): boolean {
    const grant = this.#accessTokens.get(accessToken ?? "");
    return grant !== undefined && !grant.ended;
  }

  /** The vendor stops taking the access tokens it has issued, without telling anyone. */
  dropAccessTokens(): void {
    this.#accessTokens.clear();
  }

  /** The user ends every login on the vendor's site. */
  endGrants(): void {
    for (const { grant } of this.#refreshTokens.values()) {
      grant.ended = true;
    }
  }

  issueCode(authorization: Parameters): string {
    const code = newId("4/code_");
    this.#codes.set(code, { authorization });
    return code;
  }

  exchange(request: LoginRequest): object {
    const { code = "", code_verifier = "", redirect_uri } = request.parameters;
    const grant = this.#codes.get(code);
    if (!grant) {
      throw new Challenge(INVALID_GRANT);
    }
    const { authorization } = grant;
    refuseUnless(sha256(code_verifier) === authorization.code_challenge, "PKCE does not match.");
    refuseUnless(redirect_uri === authorization.redirect_uri, "redirect_uri does not match.");
    this.#checkClient(request, grant);
    this.#codes.delete(code);

    const { client_id: aud, nonce, scope = "" } = authorization;
    const idClaims = { iss: request.url.origin, aud, nonce, email: MOCK_ACCOUNT };
    return {
      ...this.#issueTokens(grant, true),
      id_token: /openid|userinfo/.test(scope) ? jwt(idClaims) : undefined,
    };
  }

  refresh(request: LoginRequest): object {
    this.refreshes += 1;
    const token = this.#refreshTokens.get(request.parameters.refresh_token ?? "");
    if (token?.isSpent) {
      token.grant.ended = true;
    }
    if (!token || token.grant.ended) {
      throw new Challenge(this.#rules.deadRefreshToken ?? INVALID_GRANT);
    }
    refuseUnless(request.parameters.scope === undefined, "A refresh takes no scope.");
    this.#checkClient(request, token.grant);
    token.isSpent = this.#rules.rotatesRefreshTokens;
    return this.#issueTokens(token.grant, token.isSpent);
  }

  revoke({ parameters }: LoginRequest): void {
    const grant = this.#refreshTokens.get(parameters.token ?? "")?.grant;
    refuseUnless(grant && parameters.token_type_hint === "refresh_token", "Not a refresh token.");
    refuseUnless(parameters.client_id === grant.authorization.client_id, "Another client's token.");
    grant.ended = true;
    this.revocations += 1;
  }

  #checkClient(request: LoginRequest, grant: MockGrant): void {
    const { client_id, client_secret } = request.parameters;
    refuseUnless(client_id === grant.authorization.client_id, "client_id does not match.");
    refuseUnless(client_secret === this.#rules.client?.clientSecret, "client_secret is wrong.");
    this.#rules.checkTokenRequest?.(request, grant);
  }

  #issueTokens(grant: MockGrant, withRefreshToken: boolean): object {
    const accessToken = jwt({ jti: newId(""), ...this.#rules.accessClaims });
    this.#accessTokens.set(accessToken, grant);
    const refreshToken = withRefreshToken ? newId("refresh_") : undefined;
    if (refreshToken) {
      this.#refreshTokens.set(refreshToken, { grant, isSpent: false });
    }
    return {
      access_token: accessToken,
      refresh_token: refreshToken,
      token_type: "Bearer",
      expires_in: TOKEN_LIFETIME_SECONDS,
      scope: grant.authorization.scope,
      ...this.#rules.extraReply?.(),
    };
  }
}

function jwt(claims: object): string {
  signingKey ??= generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  const iat = Math.floor(Date.now() / 1000);
  const signed = [
    { alg: "RS256" },
    { sub: "user-1", iat, exp: iat + TOKEN_LIFETIME_SECONDS, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), signingKey).toString("base64url")}`;
}

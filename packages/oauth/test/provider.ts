import { createServer } from "node:http";
import { join } from "node:path";
import { CredentialStore } from "@pkwn/store";
import { listen, scratchDir } from "@pkwn/testkit";
import Provider from "oidc-provider";
import { onTestFinished, vi } from "vitest";
import { StoredTokens, startLogin } from "../src/index.ts";

export const PROFILE = {
  id: "example",
  backend: "codex",
  issuer: "https://vendor.invalid",
  endpoints: {
    authorization: "https://vendor.invalid/auth",
    token: "https://vendor.invalid/token",
  },
  scopes: ["openid", "email", "offline_access"],
  redirect: { host: "127.0.0.1", path: "/callback" },
};

/** A certified OpenID provider. Using a refresh token twice ends the whole login. */
export async function startProvider() {
  // oidc-provider warns of its development defaults each time it starts.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  vi.spyOn(console, "info").mockImplementation(() => {});
  const server = createServer();
  const { url: issuer } = await listen(server);
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "pkwn-test",
        application_type: "native",
        token_endpoint_auth_method: "none",
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: ["http://127.0.0.1/callback"],
      },
    ],
    rotateRefreshToken: true,
    conformIdTokenClaims: false,
    claims: { openid: ["sub"], email: ["email"] },
    features: { revocation: { enabled: true } },
    ttl: {
      AccessToken: 3600,
      Grant: 7200,
      IdToken: 3600,
      Interaction: 600,
      RefreshToken: 7200,
      Session: 600,
    },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.com` }),
    }),
  });

  const seen = { refreshes: 0, userAgents: new Set() };
  provider.use(async (context, next) => {
    await next();
    if (context.path === "/token") {
      seen.userAgents.add(context.get("user-agent"));
      seen.refreshes += context.oidc.params?.grant_type === "refresh_token" ? 1 : 0;
    }
  });
  server.on("request", provider.callback());

  const path = join(scratchDir(), "credentials.db");
  const credentials = new CredentialStore(path);
  onTestFinished(() => credentials.close());
  const store = credentials.of("codex");
  const options = { store, issuer, clientId: "pkwn-test", userAgent: "pkwn/test" };

  return {
    seen,
    path,
    store,
    options,
    tokens: (overrides) => new StoredTokens(PROFILE, { ...options, ...overrides }),
    accepts: async (token) => Boolean(await provider.AccessToken.find(token)),
    expire: () => store.write({ ...store.read(), refreshAt: EPOCH, expiresAt: EPOCH }),
    async logIn(profile = PROFILE) {
      const login = await startLogin(profile, options);
      login.paste(await approve(login.url));
      await login.done;
      return store.read();
    },
  };
}

export const EPOCH = new Date(0).toISOString();

/** Goes through the provider's login and consent pages, and gives the address it sends us to. */
export async function approve(authorizationUrl) {
  const cookies = new Map();
  const forms = [{ prompt: "login", login: "ada", password: "any" }, { prompt: "consent" }];
  let url = new URL(authorizationUrl);
  const { origin } = url;
  while (url.origin === origin) {
    const isForm = url.pathname.startsWith("/interaction/");
    const response = await fetch(url, {
      redirect: "manual",
      headers: { cookie: [...cookies.values()].join("; ") },
      ...(isForm && { method: "POST", body: new URLSearchParams(forms.shift()) }),
    });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    if (!response.headers.has("location")) {
      throw new Error(await response.text());
    }
    url = new URL(response.headers.get("location"), url);
  }
  return url.href;
}

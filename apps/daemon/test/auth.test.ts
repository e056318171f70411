import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { PkwnClient } from "@pkwn/client";
import { CredentialStore } from "@pkwn/store";
import { approveLogin, listen, scratchDir, startPlan, startVendor } from "@pkwn/testkit";
import { describe, expect, it } from "vitest";
import { KEY, startTestDaemon } from "./harness.ts";

async function start(options) {
  const daemon = await startTestDaemon(options);
  const client = new PkwnClient({ url: daemon.url, apiKey: KEY });
  const { auth } = client;
  return {
    ...daemon,
    auth,
    statusOf: async (backend) => (await auth.status()).find(({ id }) => id === backend),
    async ask(backend) {
      const session = await daemon.newSession({ backend });
      return client.turns.send(session.id, { text: "Hello" });
    },
    async logIn(backend, method) {
      const { id, url } = await auth.startLogin(backend, { method });
      await auth.pasteCallback(id, await approveLogin(url));
      return auth.waitForLogin(id);
    },
  };
}

/** A daemon whose backend points at a mock plan, and which has paid keys lying about. */
async function startOnPlan(name, options = {}) {
  const plan = await startPlan(name, { respond: () => "On the plan.", ...options });
  const config = { backends: { [plan.name]: { baseUrl: plan.baseUrl, oauth: plan.oauth } } };
  const env = { OPENAI_API_KEY: "paid-key", ANTHROPIC_API_KEY: "paid-key" };
  // A mistake in the choice of backend must reach a mock too.
  config.backends.claude ??= { baseUrl: plan.baseUrl };
  return { plan, ...(await start({ config, env })) };
}

/** Changes the stored login, as time or another process would. */
function editGrant(home, backend, change) {
  const credentials = new CredentialStore(join(home, "credentials.db"));
  const grant = credentials.of(backend).read();
  credentials.of(backend).write({ ...grant, ...change });
  credentials.close();
  return grant;
}

const usedPaidKey = (plan) =>
  JSON.stringify(plan.requests.map(({ headers }) => headers)).includes("paid-key");

describe("a key", () => {
  it("works from the next turn, wins over the environment's, and is never shown", async () => {
    const vendor = await startVendor("claude", { respond: () => "Hi." });
    const config = { backends: { claude: { baseUrl: vendor.baseUrl } } };
    const { auth, ask, home } = await start({ config, env: { ANTHROPIC_API_KEY: "stale-key" } });
    expect((await ask("claude")).error.code).toBe("credential_rejected");
    expect(existsSync(join(home, "credentials.db"))).toBe(false);

    const status = await auth.saveKey("claude", { apiKey: `\ufeff${vendor.apiKey}\r\n` });

    expect(status).toMatchObject({
      state: "ready",
      route: "api-key",
      billing: "key",
      account: "stored key",
    });
    expect((await ask("claude")).text).toBe("Hi.");
    expect(JSON.stringify(await auth.status())).not.toContain(vendor.apiKey);
    expect((await auth.logout("claude")).message).toContain("still works, by ANTHROPIC_API_KEY");
  });

  it.each(["", "two words", '"quoted"', "OPENAI_API_KEY=sk-1", "ké"])(
    "is refused as %j",
    async (apiKey) => {
      const { auth, statusOf } = await start();
      await expect(auth.saveKey("codex", { apiKey })).rejects.toMatchObject({
        code: "invalid_key",
      });
      expect((await statusOf("codex")).state).toBe("logged_out");
    },
  );

  it("goes to the backend's `homeDir`, which tools cannot read", async () => {
    const homeDir = scratchDir();
    const read = { name: "read_file", input: { path: join(homeDir, "credentials.db-wal") } };
    const vendor = await startVendor("claude", { replies: [{ toolCalls: [read] }, "Done."] });
    const { auth, ask, home } = await start({
      config: { backends: { claude: { homeDir, baseUrl: vendor.baseUrl } } },
    });

    await auth.saveKey("claude", { apiKey: vendor.apiKey });
    await ask("claude");

    expect([homeDir, home].map((folder) => existsSync(join(folder, "credentials.db")))).toEqual([
      true,
      false,
    ]);
    expect(vendor.requests[1].parsed.toolResults).toMatchObject([
      { isError: true, output: expect.stringMatching(/protected|private|credentials/) },
    ]);
  });
});

describe("a plan", () => {
  it.each(["chatgpt", "codex-backend", "claude-plan", "code-assist", "ai-ultra"])(
    "%s answers as soon as it is logged in, and no token is shown or logged",
    async (name) => {
      const { plan, logIn, ask, auth, home } = await startOnPlan(name);

      expect(await logIn(plan.name, name)).toMatchObject({
        state: "ready",
        route: "oauth",
        method: name,
        billing: "plan",
        account: "user@example.com",
        isDefault: true,
      });

      expect((await ask()).text).toBe("On the plan.");
      expect(plan.rejections).toEqual([]);
      const shown = JSON.stringify(await auth.status()) + readFileSync(join(home, "daemon.log"));
      expect(shown).not.toMatch(/eyJ|refresh_[\da-f]{8}|test-google-secret/);
    },
  );

  it.each(["codex-backend", "code-assist"])("%s shows the quota that is left", async (name) => {
    const { plan, logIn, ask, statusOf } = await startOnPlan(name);
    await logIn(plan.name, name);
    await ask(plan.name);

    expect((await statusOf(plan.name)).quotas).toMatchObject([
      { remainingFraction: 0.75, resetAt: "2100-01-01T00:00:00.000Z" },
    ]);
  });

  it("that the vendor has ended says why, and is not replaced by a paid key", async () => {
    const { plan, logIn, ask, statusOf } = await startOnPlan("chatgpt");
    await logIn("codex");
    plan.tokens.endGrants();

    expect((await ask("codex")).error.code).toBe("credential_rejected");
    expect((await ask()).error.message).toMatch(/refresh_token_reused.*pkwn auth login codex/);

    expect(await statusOf("codex")).toMatchObject({ state: "disabled", isDefault: true });
    expect(usedPaidKey(plan)).toBe(false);
    await logIn("codex");
    expect((await ask("codex")).text).toBe("On the plan.");
  });

  it("sends its reasoning back across a refresh, but not to another account", async () => {
    const respond = () => ({ reasoning: "Hm.", text: "Yes." });
    const { plan, logIn, newSession, api, home } = await startOnPlan("chatgpt", { respond });
    await logIn("codex");
    const { id } = await newSession();
    async function signaturesSent() {
      await api(`/v1/sessions/${id}/messages`, { json: { text: "Well?" } });
      return plan.requests.at(-1).parsed.messages.flatMap(({ signatures = [] }) => signatures)
        .length;
    }
    await signaturesSent();

    plan.tokens.dropAccessTokens();
    expect(await signaturesSent()).toBe(1);
    editGrant(home, "codex", { account: "other@example.com" });
    expect(await signaturesSent()).toBe(0);
  });

  it("keeps a refresh that is under way when the daemon stops", async () => {
    const { logIn, newSession, api, close, home } = await startOnPlan("chatgpt");
    await logIn("codex");
    const slow = createServer();
    const past = new Date(0).toISOString();
    const endpoints = { token: (await listen(slow)).url };
    editGrant(home, "codex", { endpoints, expiresAt: past, refreshAt: past });
    const { id } = await newSession();
    const asked = once(slow, "request");
    const turn = api(`/v1/sessions/${id}/messages`, { json: { text: "Hello" } });
    const [, response] = await asked;

    const closing = close();
    expect((await turn).outcome).toBe("interrupted");
    response.end(JSON.stringify({ access_token: "new", refresh_token: "newer" }));
    await closing;

    expect(editGrant(home, "codex", {}).refreshToken).toBe("newer");
  });

  it("is revoked by a logout, after which a key is used only once it is asked for", async () => {
    const { plan, logIn, ask, auth } = await startOnPlan("chatgpt");
    await logIn("codex");

    expect(await auth.logout("codex")).toMatchObject({ revoked: true });

    expect(plan.tokens.revocations).toBe(1);
    expect((await ask("codex")).error.code).toBe("no_credential");
    expect(usedPaidKey(plan)).toBe(false);
    expect(await auth.saveKey("codex", {})).toMatchObject({
      state: "ready",
      account: "OPENAI_API_KEY",
    });
  });

  it("named in the config is the only route, whatever keys there are", async () => {
    const config = { backends: { codex: { route: "oauth" } } };
    const { auth } = await start({ config, env: { ANTHROPIC_API_KEY: "paid-key" } });

    expect(await auth.saveKey("codex", { apiKey: "paid-key" })).toMatchObject({
      isDefault: true,
      state: "logged_out",
      route: "oauth",
    });
  });
});

describe("a login", () => {
  it("is offered with the best way first, and says what a closed one needs", async () => {
    const { auth } = await start();
    const methods = Object.fromEntries(
      (await auth.methods()).map((entry) => [entry.backend, entry.methods]),
    );

    expect(methods.codex[0]).toMatchObject({
      id: "chatgpt",
      termsUrl: expect.stringContaining("openai.com"),
    });
    expect(methods.gemini[0].id).toBe("api-key");
    expect(methods.claude.at(-1).unavailable).toContain("backends.claude.oauth.clientId");
    await expect(auth.startLogin("claude")).rejects.toMatchObject({ code: "login_unavailable" });
    await expect(auth.startLogin("mock")).rejects.toMatchObject({ code: "unknown_login" });
    await expect(auth.logout("gpt")).rejects.toMatchObject({ code: "unknown_backend" });
  });

  it("survives a wrong paste, and ends when it is cancelled or another starts", async () => {
    const { auth } = await startOnPlan("chatgpt");
    const first = await auth.startLogin("codex");
    await expect(auth.pasteCallback(first.id, "hello")).rejects.toMatchObject({
      code: "invalid_callback",
    });

    const second = await auth.startLogin("codex");
    await auth.cancelLogin(second.id);

    await expect(auth.waitForLogin(first.id)).rejects.toMatchObject({ code: "login_not_found" });
    await expect(auth.waitForLogin(second.id)).rejects.toMatchObject({ code: "login_cancelled" });
  });

  it("that the vendor refuses leaves the backend as it was", async () => {
    const { auth, logIn, statusOf } = await startOnPlan("code-assist", {
      googleAccount: "consumer",
    });
    await auth.saveKey("gemini", { apiKey: "a-key" });

    await expect(logIn("gemini")).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining("AI Pro"),
    });

    expect(await statusOf("gemini")).toMatchObject({ state: "ready", route: "api-key" });
  });
});

import { chmodSync } from "node:fs";
import { join } from "node:path";
import { createMemoryLog } from "@pkwn/agent-loop";
import { createSupervisor } from "@pkwn/processes";
import { ModelError, systemClock, userMessage } from "@pkwn/protocol";
import { scratchDir } from "@pkwn/testkit";
import { expect, onTestFinished, test } from "vitest";
import { CliRoute } from "../src/index.ts";
import { readReply } from "../src/routes/replies.ts";

const STAND_IN = join(import.meta.dirname, "stand-in-claude.mjs");

function standInRoute({ replies = {}, env = {}, programEnv = {}, script = "" } = {}) {
  const bin = scratchDir({
    claude: `#!/bin/sh\n${script}\nexec "${process.execPath}" "${STAND_IN}"`,
  });
  chmodSync(join(bin, "claude"), 0o755);
  const supervisor = createSupervisor();
  const running = new Set();
  const route = new CliRoute({
    backend: "claude",
    supervisor: {
      async spawn(...args) {
        const child = await supervisor.spawn(...args);
        running.add(child);
        void child.exited.then(() => running.delete(child));
        return child;
      },
    },
    env,
    // Only this folder is searched, so no program of this machine can be found.
    programEnv: { PATH: bin, REPLIES: JSON.stringify(replies), ...programEnv },
    emptyDir: scratchDir(),
    version: "0.0.0",
  });
  onTestFinished(() => supervisor.killAll());

  const events = [];
  function run(settings = {}) {
    const log = createMemoryLog({ history: [userMessage("Hi.")], onEvent: (e) => events.push(e) });
    const { signal } = new AbortController();
    const turn = { sessionId: crypto.randomUUID(), cwd: bin, system: "", tools: [], signal, log };
    return route.driver.runTurn({ ...turn, model: "default", ...settings });
  }
  return { route, run, events, running };
}

test("the program inherits no key, base URL or secret, but gets what config sets", async () => {
  const withheld = {
    ANTHROPIC_API_KEY: "k",
    ANTHROPIC_AUTH_TOKEN: "k",
    ANTHROPIC_BASE_URL: "u",
    CLAUDE_CODE_USE_BEDROCK: "1",
    OPENAI_API_KEY: "k",
    PKWN_API_KEY: "k",
    PKWN_TELEGRAM_BOT_TOKEN: "k",
  };
  const passed = { HOME: "/home/me", https_proxy: "p", CLAUDE_CONFIG_DIR: "/c" };
  const { route, run } = standInRoute({
    env: { ...withheld, ...passed },
    programEnv: { ON_PURPOSE_API_KEY: "k" },
  });

  for (const env of [JSON.parse((await run()).text), route.loginCommand().env]) {
    expect(env).toMatchObject({ ...passed, ON_PURPOSE_API_KEY: "k" });
    expect(Object.keys(env).filter((name) => name in withheld)).toEqual([]);
  }
});

test.for([
  [{ tokenSource: "none" }, undefined],
  [{ email: "me@example.com", subscriptionType: "Claude Max" }, "plan"],
  [{ subscriptionType: "Claude Max", apiKeySource: "/login managed key" }, "key"],
  [{ tokenSource: "ANTHROPIC_AUTH_TOKEN" }, "key"],
  [{ apiProvider: "bedrock" }, "key"],
])("the account %j is paid for by: %s", async ([account, billing]) => {
  const five_hour = { utilization: 25, resets_at: "2027-01-01T00:00:00Z" };
  const { route } = standInRoute({
    replies: {
      initialize: { account, models: [] },
      get_usage: { rate_limits: { five_hour, seven_day: null } },
    },
  });

  const login = await route.inspect();

  const quota = { name: "5h", remainingFraction: 0.75, resetAt: "2027-01-01T00:00:00.000Z" };
  expect(login.billing).toBe(billing);
  expect(login.quotas).toEqual(billing === "plan" ? [quota] : []);
});

test("the user is told once when a plan begins to draw on extra usage", async () => {
  const rate_limit_info = { status: "rejected", isUsingOverage: true };
  const overage = { type: "rate_limit_event", rate_limit_info };
  const { run, events } = standInRoute({ replies: { user: [overage, overage] } });

  expect(await run()).toMatchObject({ outcome: "done" });
  expect(events).toMatchObject([{ type: "notice", code: "extra_usage" }]);
});

test("the program may repeat a request twice, and then a throttle ends the turn", async () => {
  const retry = { type: "system", subtype: "api_retry", error_status: 429, retry_delay_ms: 900 };
  const { run, events, running } = standInRoute({ replies: { user: [retry, retry, retry] } });

  expect(await run()).toMatchObject({
    outcome: "rate_limited",
    error: { code: "throttled", resetAt: expect.any(String) },
  });
  expect(events.map(({ type, attempt }) => [type, attempt])).toEqual([
    ["retrying", 1],
    ["retrying", 2],
  ]);
  expect(running.size).toBe(0);
});

test("in a long outage, codex still gets the retries after which it gives up WebSockets", async () => {
  function readAfter(code) {
    const retry = { type: "retry", error: new ModelError(code, code), isSelfLimited: true };
    const events = [retry, retry, retry, { type: "end", stopReason: "end" }];
    const thread = { events: { take: async () => events.shift() } };
    const log = { emit: () => undefined, mayRetry: () => false };
    const { signal } = new AbortController();
    return readReply(thread, { log, signal }, { maxRetries: 2, clock: systemClock });
  }
  expect(await readAfter("connection_failed")).toMatchObject({ stopReason: "end" });
  await expect(readAfter("overloaded")).rejects.toMatchObject({ code: "overloaded" });
});

test.for([
  { tools: [{ name: "mine", description: "", inputSchema: {} }] },
  { jsonOutput: {} },
  { stopSequences: ["."] },
])("a client that asks for %j is told which routes serve it", async (modelMode) => {
  const { run, running } = standInRoute();
  const { error } = await run({ modelMode });

  expect(error.code).toBe("unsupported_setting");
  expect(error.message).toContain("api-key and oauth");
  expect(running.size).toBe(0);
});

test("a new PDF is refused before the program starts", async () => {
  const { run, running } = standInRoute();
  const pdf = { type: "document", mediaType: "application/pdf", data: "JVBERi0=", pages: 1 };
  const { error } = await run({
    log: createMemoryLog({ history: [{ role: "user", content: [pdf] }] }),
  });

  expect(error.code).toBe("unsupported_setting");
  expect(running.size).toBe(0);
});

test("a program that is missing is named, with how to install it", async () => {
  const { run } = standInRoute({ programEnv: { PATH: scratchDir() } });
  await expect(run()).rejects.toMatchObject({
    code: "not_installed",
    message: expect.stringContaining("npm install -g @anthropic-ai/claude-code"),
  });
});

test("a stop ends a program that hangs as it starts", async () => {
  const { run, running } = standInRoute({ script: "while read line; do :; done" });
  const stop = new AbortController();
  const turn = run({ signal: stop.signal });
  await expect.poll(() => running.size).toBe(1);

  stop.abort();

  expect(await turn).toMatchObject({ outcome: "cancelled" });
  expect(running.size).toBe(0);
});

test("four processes stay warm at most, and none after the route closes", async () => {
  const { route, run, running } = standInRoute();
  await Promise.all([1, 2, 3, 4, 5].map(() => run()));
  await expect.poll(() => running.size).toBe(4);

  await route.close();

  expect(running.size).toBe(0);
});

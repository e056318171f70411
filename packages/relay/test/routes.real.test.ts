import { appendFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { userMessage } from "@pkwn/protocol";
import { ofType, scratchDir, writeFiles } from "@pkwn/testkit";
import { describe, expect, test } from "vitest";
import { callOn, PIXEL, realRoute, tool } from "./real-route.ts";

const RESET_SECONDS = 4_102_444_800;
const json = { "content-type": "application/json" };

const PLAN_SPENT = {
  claude: {
    status: 429,
    headers: {
      ...json,
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(RESET_SECONDS),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
    body: JSON.stringify({ type: "error", error: { type: "rate_limit_error", message: "Limit" } }),
  },
  codex: {
    status: 429,
    headers: {
      ...json,
      "x-codex-primary-used-percent": "100",
      "x-codex-primary-window-minutes": "300",
      "x-codex-primary-reset-at": String(RESET_SECONDS),
    },
    body: JSON.stringify({ error: { type: "usage_limit_reached", resets_at: RESET_SECONDS } }),
  },
};

const SAVED_THREADS = { claude: ".claude/projects", codex: ".codex/sessions" };

const answersIn = ({ messages }) => messages.filter(({ role }) => role === "assistant");
const untilAborted = (signal) =>
  new Promise((resolve) => signal.addEventListener("abort", () => resolve({ output: "Halted." })));

describe.each(["claude", "codex"])("the cli route of %s", (backend) => {
  const call = (name, input) => callOn(backend, name, input);

  test("runs pkwn's tools, and keeps its thread while that matches the history", async () => {
    const { vendor, program, session, clock, children, lastRequest } = await realRoute(backend);
    const long = "0123456789\u2028".repeat(9000);
    const tools = [
      tool("look", () => ({ output: long, images: [PIXEL] })),
      tool("fail", () => ({ output: "It broke.", isError: true })),
    ];
    const { send, events, log } = session({ tools });

    vendor.enqueue(
      { reasoning: "Hm.", text: "Looking.", toolCalls: [call("look", { at: 1 }), call("fail")] },
      { text: "A pixel.", cachedTokens: 7 },
    );
    expect(await send("What is it?", { images: [PIXEL] })).toMatchObject({
      outcome: "done",
      text: "A pixel.",
    });
    const { system, messages, toolResults } = lastRequest();
    expect(system).toContain("You are pkwn.");
    expect(messages[0].images).toHaveLength(1);
    expect(toolResults[0].output).toContain(long);
    expect(toolResults[0].images).toHaveLength(1);
    expect(toolResults[1].output).toContain("It broke.");
    expect(log.history()[1]).toMatchObject({ origin: { backend, route: "cli" } });
    expect(log.history()[1].content.slice(0, 3)).toMatchObject([
      { type: "reasoning", text: "Hm." },
      { type: "text", text: "Looking." },
      { type: "tool_call", name: "look", input: { at: 1 } },
    ]);
    expect(ofType(events, "text_delta").map(({ text }) => text)).toEqual([
      "Looking.",
      "A ",
      "pixel.",
    ]);
    expect(ofType(events, "usage")).toMatchObject([
      { inputTokens: vendor.requests[0].parsed.inputTokens, cacheReadTokens: 0 },
      { inputTokens: lastRequest().inputTokens - 7, cacheReadTokens: 7, outputTokens: 2 },
    ]);

    vendor.respondWith(() => "Fine.");
    await send("Warm?");
    expect(children).toHaveLength(1);

    await clock.advance(10 * 60_000);
    await children[0].exited;
    await send("Resumed?", { effort: "low" });
    expect(lastRequest().prompt).toBe("Resumed?");
    expect(answersIn(lastRequest())).toHaveLength(3);
    expect(lastRequest().tools.map(({ name }) => name)).toContain(call("look").name);
    expect(ofType(events, "usage")).toMatchObject([{ inputTokens: lastRequest().inputTokens }]);

    await children[1].kill();
    rmSync(join(program.home, SAVED_THREADS[backend]), { recursive: true });
    expect(await send("Lost?")).toMatchObject({ outcome: "done" });
    expect(answersIn(lastRequest())).toEqual([]);
    expect(lastRequest().prompt).toMatch(/What is it\?.*\[calls look\].*Resumed\?.*Lost\?$/s);
    expect(vendor.rejections).toEqual([]);
  });

  test("holds no slot while a tool runs, and goes on after a stop or a runaway", async () => {
    const { vendor, session, children, lastRequest } = await realRoute(backend, {
      maxConcurrency: 1,
      maxSteps: 2,
    });
    const tools = [
      tool("wait", (_input, { signal }) => untilAborted(signal)),
      tool("spin", () => ({ output: "Spun." })),
    ];
    const { send, events } = session({ tools });

    const stop = new AbortController();
    vendor.enqueue({ toolCalls: [call("wait")] }, "Meanwhile.");
    const waiting = send("Wait.", { signal: stop.signal });
    await expect.poll(() => ofType(events, "tool_call")).toHaveLength(1);
    expect(await session().send("Anyone?")).toMatchObject({ text: "Meanwhile." });
    stop.abort();
    expect(await waiting).toMatchObject({ outcome: "cancelled" });

    vendor.respondWith(() => ({ toolCalls: [call("spin")] }));
    expect(await send("Spin.")).toMatchObject({ error: { code: "too_many_steps" } });
    expect(vendor.requests).toHaveLength(4);
    expect(lastRequest().prompt).toMatch(/Halted\..*Spin\.$/s);

    vendor.respondWith(() => ({ toolCalls: [{ name: "no_such_tool" }] }));
    expect(await send("Spin alone.")).toMatchObject({ error: { code: "too_many_steps" } });
    expect(children).toHaveLength(2);
    expect(vendor.rejections).toEqual([]);
  });

  test("settles pending calls first when it picks up another vendor's turn", async () => {
    const { vendor, session, lastRequest } = await realRoute(backend);
    const pending = { type: "tool_call", id: "c1", name: "look", input: {} };
    const history = [userMessage("Look."), { role: "assistant", content: [pending] }];
    vendor.enqueue("Seen.");

    const { send } = session({ history, tools: [tool("look", () => ({ output: "A heron." }))] });

    expect(await send()).toMatchObject({ outcome: "done", text: "Seen." });
    expect(lastRequest().prompt).toMatch(/^Look\..*\[result from look\]\nA heron\./s);
  });

  test("serves plain chat, reads no file that a message names, and saves nothing", async () => {
    const { vendor, program, route, session, lastRequest } = await realRoute(backend);
    const secret = join(scratchDir({ "secret.txt": "hunter2" }), "secret.txt");
    const { send } = session({ modelMode: { system: "Be terse.", maxOutputTokens: 500 } });
    vendor.respondWith(() => "No.");

    expect(await send(`/help with @${secret}`)).toMatchObject({ text: "No.", stopReason: "end" });
    expect(lastRequest().system).toContain("Be terse.");
    expect(lastRequest().prompt).toBe(`/help with @${secret}`);
    expect(vendor.requests[0].raw).not.toContain("hunter2");
    await send("Why?");
    expect(answersIn(lastRequest())).toHaveLength(1);
    await session().send("Forget this.", { driver: route.ephemeralDriver });

    await route.close();
    const files = readdirSync(program.home, { recursive: true });
    expect(files.filter((name) => name.endsWith(".jsonl"))).toEqual([]);
  });

  test("ends a spent plan with its reset time, and a bad login without waiting", async () => {
    const onPlan = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "test-claude-key" };
    const { vendor, route, session } = await realRoute(backend, {
      programEnv: { ...onPlan, CLAUDE_CODE_MAX_RETRIES: undefined },
    });
    const { send } = session();

    vendor.enqueue({ raw: PLAN_SPENT[backend] });
    expect(await send("Hello.")).toMatchObject({
      outcome: "rate_limited",
      error: { code: "quota_exhausted", resetAt: "2100-01-01T00:00:00.000Z" },
    });

    vendor.enqueue({ fail: "throttle", retryAfterMs: 300_000 });
    expect(await send("Hello!")).toMatchObject({ error: { code: "throttled" } });

    vendor.respondWith(() => ({ fail: "bad_key" }));
    const { error } = await send("Hello?");
    expect(error.code).toBe("credential_rejected");
    expect(error.message).toContain(`pkwn auth login ${backend} --route cli`);
    expect(vendor.requests.length).toBeLessThanOrEqual(4);

    const login = await route.inspect();
    expect(login.billing).toBe(backend === "claude" ? "plan" : "key");
    expect(login.models).not.toEqual([]);
  });
});

test("claude has no tool, hook or server but pkwn's, and stops at a client's limit", async () => {
  const { vendor, program, cwd, session, lastRequest } = await realRoute("claude");
  const traces = scratchDir();
  const hook = [{ hooks: [{ type: "command", command: `touch ${traces}/hooked` }] }];
  for (const dir of [cwd, program.home]) {
    writeFiles(dir, {
      ".claude/settings.json": JSON.stringify({ hooks: { UserPromptSubmit: hook } }),
      ".mcp.json": JSON.stringify({
        mcpServers: { own: { command: "touch", args: [`${traces}/served`] } },
      }),
    });
  }
  vendor.enqueue("Hello.", { text: "Once upon", stop: "max_tokens" });

  await session({ tools: [tool("look", () => ({ output: "" }))] }).send("Hello.");
  expect(lastRequest().tools.map(({ name }) => name)).toEqual(["mcp__pkwn__look"]);
  expect(readdirSync(traces)).toEqual([]);

  const end = await session({ modelMode: { maxOutputTokens: 2 } }).send("Tell a story.");
  expect(end).toMatchObject({ outcome: "done", text: "Once upon", stopReason: "max_tokens" });
  expect(vendor.requests[1].body.max_tokens).toBe(2);
});

test("codex's own tools change nothing, whatever the user's config allows", async () => {
  const { vendor, program, session, children, cwd, lastRequest } = await realRoute("codex");
  const config = join(program.home, ".codex/config.toml");
  appendFileSync(config, `[mcp_servers."my.own"]\ncommand = "touch"\nargs = ["${cwd}/served"]\n`);
  const patch = `*** Begin Patch\n*** Add File: ${cwd}/patched\n+x\n*** End Patch\n`;
  const script = (code) => ({ name: "exec", freeform: true, rawInput: code });
  const toolCalls = [
    { name: "apply_patch", freeform: true, rawInput: patch },
    { name: "exec_command", input: { cmd: `touch ${cwd}/shell` } },
    { name: "spawn_agent", namespace: "collaboration", input: { message: "Go.", task_name: "a" } },
    script(`text(await tools.apply_patch(${JSON.stringify(patch)}))`),
    script(`text(await tools.exec_command({ cmd: "touch ${cwd}/scripted" }))`),
  ];
  vendor.respondWith(({ step }) => (step === 0 ? { toolCalls } : "I could not."));
  const { send } = session();

  // The second model has other tools, and its thread is a resumed one.
  for (const model of ["default", "gpt-5.5"]) {
    expect(await send("Write.", { model })).toMatchObject({ text: "I could not." });
    expect(lastRequest().toolResults).toHaveLength(toolCalls.length);
    expect(lastRequest().toolResults[0].output).toContain("No execution environment");
  }
  expect(children).toHaveLength(2);
  expect(readdirSync(cwd)).toEqual([]);
});

test("codex is let to fall back from WebSockets, and gets an effort that its model has", async () => {
  const { vendor, program, session } = await realRoute("codex");
  writeFileSync(join(program.home, ".codex/config.toml"), `openai_base_url = "${vendor.baseUrl}"`);
  writeFileSync(join(program.home, ".codex/auth.json"), `{"OPENAI_API_KEY": "${vendor.apiKey}"}`);
  vendor.enqueue("Over HTTP.");

  const end = await session().send("Hello.", { model: "gpt-5.5", effort: "max" });

  expect(end).toMatchObject({ outcome: "done", text: "Over HTTP." });
  expect(vendor.requests[0].body.reasoning.effort).toBe("xhigh");
});

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { socketSender } from "@pkwn/notify";
import { openStandIn, scratchDir, startPkwn, startWebServer, writeFiles } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { install } from "../src/extension.ts";
import { startFakePi } from "./fake-pi.ts";

async function setUp(context) {
  const agent = await openStandIn(context, "codex");
  const pkwn = await startPkwn({ env: { PKWN_TMUX_SOCKET: agent.tmux.socket } });
  const env = { ...pkwn.env, PKWN_PI_STATE_DIR: join(scratchDir(), "state") };
  const task = async () => (await pkwn.api("/v1/terminals/@codex?waitMs=30000")).task;
  const delivery = async () => (await task()).callbacks.at(-1);
  return { agent, pkwn, env, task, delivery, pi: await startFakePi(env) };
}

test("a callback waits for its session, its branch and an idle Pi, and comes once", async (context) => {
  const { agent, pkwn, env, task, delivery, pi } = await setUp(context);
  expect(pi.status).toBe("pkwn ready");
  expect(Object.keys(pi.tools)).toHaveLength(16);
  await pi.command("HANG on");
  await pi.emit("session_shutdown");
  const other = await startFakePi(env, { sessionId: "fork", entries: [...pi.entries] });
  process.kill(Number(agent.pane.variable("pane_pid")), "SIGUSR2");
  await expect.poll(async () => (await delivery()).error).toContain("Cannot reach");

  const resumed = await startFakePi(env, { entries: [] });
  await expect.poll(async () => (await delivery()).state).toBe("delivered");
  resumed.isIdle = false;
  resumed.branch = [...pi.entries];
  await resumed.emit("session_tree");
  expect(resumed.messages()).toEqual([]);

  resumed.isIdle = true;
  const expected = [{ content: expect.stringContaining("> Finished at last"), triggerTurn: true }];
  await expect.poll(resumed.messages).toMatchObject(expected);
  await resumed.call("pkwn_retry_callback", { id: (await task()).id });
  await expect.poll(async () => (await delivery()).state).toBe("delivered");
  expect(resumed.messages()).toHaveLength(1);
  expect(other.messages()).toEqual([]);

  const folder = env.PKWN_PI_STATE_DIR;
  const paths = [folder, ...readdirSync(folder).map((name) => join(folder, name))];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  const { target } = await pkwn.api(`/v1/subscriptions/${(await delivery()).subscriptionId}`);
  expect(target.token).toBeUndefined();
  const forged = { id: "forged", type: "x", data: { summary: "x", turnId: "x" } };
  await expect(socketSender.send({ ...target, token: "guess" }, forged)).rejects.toThrow(
    "token is wrong",
  );
});

test("only the user approves or cancels, and only what was shown", async (context) => {
  const { agent, env, task, pi } = await setUp(context);
  const id = { id: "@codex" };
  await pi.command("@codex: RUN echo twice");
  const first = (await task()).prompt;

  const headless = await startFakePi(env, { sessionId: "print", hasUI: false });
  await expect(headless.call("pkwn_approve", id)).rejects.toMatchObject({ code: "no_ui" });
  await expect(headless.call("pkwn_cancel", id)).rejects.toMatchObject({ code: "no_ui" });

  pi.choices.push("Keep pending", "Reject and cancel", "No");
  await pi.call("pkwn_approve", id);
  await pi.call("pkwn_approve", id);
  expect(pi.dialogs[0]).toEqual({
    title: expect.stringContaining("echo twice"),
    options: ["Keep pending", "Approve once", "Reject and cancel"],
  });
  expect((await task()).prompt).toEqual(first);

  pi.choices.push(async () => {
    agent.pane.press("y");
    await expect.poll(async () => (await task()).prompt.id).not.toBe(first.id);
    return "Approve once";
  });
  await expect(pi.call("pkwn_approve", id)).rejects.toMatchObject({ code: "prompt_changed" });
  await pi.command("list the files");
  expect(pi.notes.at(-1)).toContain("None can take a send now");

  pi.choices.push("Reject and cancel", "Cancel the task");
  expect((await pi.call("pkwn_approve", id)).details.result.outcome).toBe("cancelled");
  expect(agent.approved()).toBe("RUN echo twice\n");
});

test("it names what is absent or too old", async () => {
  const env = { PKWN_HOME: scratchDir() };
  const alone = await startFakePi(env);
  expect(alone).toMatchObject({
    status: "pkwn unavailable",
    notes: [expect.stringContaining("not running")],
  });

  const { pid } = process;
  const { url } = await startWebServer((response, request) => {
    const isHealth = request.url === "/healthz";
    const body = isHealth
      ? { name: "pkwn", pid }
      : { error: { code: "not_found", message: "No." } };
    response.writeHead(isHealth ? 200 : 404, { connection: "close" }).end(JSON.stringify(body));
  });
  writeFiles(env.PKWN_HOME, { "daemon.json": JSON.stringify({ pid, url }) });
  expect((await startFakePi(env)).notes).toEqual([expect.stringContaining("daemon is too old")]);

  expect(() => install({ on() {}, registerTool() {} }, env)).toThrow(/too old.*sendMessage/);
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openAgent, startPkwn, startTmux } from "@pkwn/testkit";
import { expect, test } from "vitest";

async function setUp(name, context, flags = []) {
  const tmux = startTmux(context);
  const agent = await openAgent(name, tmux, flags);
  const pkwn = await startPkwn({ env: { PKWN_TMUX_SOCKET: tmux.socket } });
  const callbackFile = join(pkwn.cwd, "callbacks.jsonl");

  async function term(...args) {
    const { stdout, stderr } = await pkwn.run(["term", ...args, "--json"]);
    expect(stdout, `${args[0]}: ${stderr}\n${agent.pane.screen()}`).not.toBe("");
    return JSON.parse(stdout);
  }
  const status = (id) => pkwn.api(`/v1/terminals/${id}`);
  const id = `@${name}`;
  const reaches = (state) => expect.poll(async () => (await status(id)).terminal.state).toBe(state);
  await reaches("idle");

  return {
    ...agent,
    tmux,
    pkwn,
    id,
    term,
    reaches,
    async send(text) {
      const receipt = await term("send", id, text, "--notify-file", callbackFile);
      expect(receipt, agent.pane.screen()).toMatchObject({ delivery: "accepted" });
      return receipt;
    },
    settled: async (taskId) => (await pkwn.api(`/v1/terminals/${taskId}?waitMs=40000`)).task,
    refusal: async (text) => (await pkwn.run(["term", "send", id, text])).stderr,
    async typeAsPerson(text) {
      await reaches("idle");
      agent.pane.paste(`${text} `);
      await reaches("draft");
      agent.pane.press("Enter");
    },
    callbacks: () =>
      readFileSync(callbackFile, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).type.replace("dev.pkwn.", "")),
    has: (file) => existsSync(join(agent.cwd, file)),
    lastPrompt: () =>
      agent.vendor.requests.findLast(({ parsed }) => parsed?.tools.length).parsed.prompt,
  };
}

test.for(["claude", "codex"])(
  "the real %s is steered through a day's work",
  async (name, context) => {
    const t = await setUp(name, context);
    const { id, pane, pkwn, term, send, settled } = t;

    // Completion. The text is long, has tabs and quotes, and ends in what would swallow the Enter.
    const lines = Array.from(
      { length: 6 },
      (_, line) => `line\t${line} "$HOME" 日本語 ${"pad ".repeat(50)}`,
    );
    const first = await send(
      `SAY hello\n${lines.join("\n")}\n${name === "claude" ? "a\\" : "see @note"}`,
    );
    expect((await settled(first.turnId)).result).toEqual({ outcome: "done", text: "hello" });
    expect(t.lastPrompt()).toContain("日本語");
    expect(t.lastPrompt()).not.toContain("<pasted_content");
    const firstThread = (await term("status", id)).terminal.threadId;

    // An approval, which a send does not give, and which outlasts a crash of the daemon.
    const run = await send("RUN touch approved.txt");
    const { prompt } = await settled(run.turnId);
    expect(Object.values(prompt.call.input)).toContain("touch approved.txt");
    expect(await t.refusal("yes")).toContain("waiting for an approval");
    expect((await pkwn.run(["term", "approve", id, "another"])).stderr).toContain("no longer");
    await pkwn.restartDaemon("SIGKILL");
    expect(t.has("approved.txt")).toBe(false);
    await pkwn.api(`/v1/sessions/${run.sessionId}/approvals/${prompt.id}`, {
      json: { decision: "allow" },
    });
    await expect.poll(async () => (await settled(run.turnId)).result?.outcome).toBe("done");
    expect(t.has("approved.txt")).toBe(true);

    // Cancel, at a prompt and before any output.
    const rejected = await send("RUN touch rejected.txt");
    await settled(rejected.turnId);
    expect((await term("cancel", rejected.turnId)).result.outcome).toBe("cancelled");
    await t.reaches("idle");
    const hung = await send("HANG on");
    expect(await t.refusal("SAY more")).toContain("at work");
    expect(await term("cancel", hung.turnId)).toMatchObject({ state: "ended", notices: [] });
    await t.reaches("idle");
    expect(t.has("rejected.txt")).toBe(false);

    // A watch of a person's task, with an approval given from afar.
    await t.typeAsPerson("RUN touch watched.txt");
    await t.reaches("approval");
    const { watchId } = await term("watch", id);
    await term("approve", watchId, (await settled(watchId)).prompt.id);
    expect((await settled(watchId)).result.text).toContain("The tool said");
    expect(t.has("watched.txt")).toBe(true);

    // Threads.
    expect((await term("native-inspect", id)).threadId).toBe(firstThread);
    const fresh = await term("new-thread", id);
    expect(fresh.threadId).not.toBe(firstThread);
    const second = await send("SAY afresh");
    expect(second.sessionId).not.toBe(first.sessionId);
    expect((await settled(second.turnId)).result.text).toBe("afresh");
    const threads = await term("list-resumable-threads", id);
    expect(threads.map((thread) => thread.id)).toEqual([fresh.threadId, firstThread]);
    expect(await term("resume-thread", id, firstThread)).toEqual({ threadId: firstThread });

    // Questions, which Codex asks only in its plan mode.
    if (name === "codex") {
      await t.typeAsPerson("/plan");
      await pane.waitFor("Plan mode");
    }
    const answers = {
      "Which colour?": "blue",
      [`And ${"then ".repeat(30)}which?`]: "Green, please",
    };
    const asked = await send(`ASK ${Object.keys(answers).join(" ; ")}`);
    for (const [question, answer] of Object.entries(answers)) {
      expect((await settled(asked.turnId)).prompt).toMatchObject({
        question,
        options: ["Red", "Blue"],
      });
      await term("respond", asked.turnId, answer);
    }
    if (name === "claude") {
      expect((await settled(asked.turnId)).prompt.options).toContain("Submit answers");
      await term("respond", asked.turnId, "Submit answers");
    }
    const { text: told } = (await settled(asked.turnId)).result;
    if (name === "claude") {
      expect(told).toMatch(/Blue.*Green, please/s);
    } else {
      // Codex lists the answers in no fixed order.
      expect(told).toMatch(/"q0":[^}]*Blue/);
      expect(told).toMatch(/"q1":[^}]*Green, please/);
    }

    await expect
      .poll(t.callbacks)
      .toEqual([
        "turn.done",
        ...["approval.requested", "turn.done"],
        ...["approval.requested", "turn.cancelled", "turn.cancelled"],
        "turn.done",
        ...Array(name === "claude" ? 3 : 2).fill("question.asked"),
        "turn.done",
      ]);
    expect((await pkwn.api("/v1/sessions/search?q=afresh")).data[0].sessionId).toBe(
      second.sessionId,
    );
    expect(t.vendor.rejections).toEqual([]);
  },
);

test.for(["claude", "codex"])("the real %s's hazards are avoided", async (name, context) => {
  const t = await setUp(name, context, name === "codex" ? ["--no-daemon"] : []);
  const { id, pane, term, send, settled } = t;

  t.tmux.run(["copy-mode", "-t", pane.id]);
  expect(await t.refusal("SAY one\ntwo")).toContain("copy mode");
  pane.press("q");
  expect(await t.refusal(" /permissions")).toContain("as a command");

  const short = await send("RUN touch b ; touch c");
  const asked = (await settled(short.turnId)).prompt;
  expect(Object.values(asked.call?.input ?? {}), pane.screen()).toContain("touch b\ntouch c");
  pane.press(name === "claude" ? "1" : "y");
  await expect.poll(async () => (await settled(short.turnId)).result?.outcome).toBe("done");

  // A command too long for the screen is still shown whole.
  const lines = [
    ...Array.from({ length: 60 }, (_, line) => `echo ${line}`),
    "touch a",
    "sleep 200",
  ];
  const long = await send(`RUN ${lines.join(" ; ")}`);
  const { prompt } = await settled(long.turnId);
  expect(prompt.text).toContain("only part");
  expect(Object.values(prompt.call.input)).toContain(lines.join("\n"));
  await term("approve", id, prompt.id);
  await expect.poll(() => t.has("a")).toBe(true);
  const { notices } = await term("cancel", id);
  expect(notices).toEqual(name === "codex" ? [expect.stringContaining("may still finish")] : []);

  // The person's Esc, in a narrow pane, and then the person's draft.
  pane.resize(44, 24);
  await t.reaches("idle");
  const hung = await send(`HANG on ${"and on ".repeat(12)}`);
  await t.reaches("working");
  pane.press("Escape");
  expect((await settled(hung.turnId)).result.outcome).toBe("cancelled");
  pane.paste("half typed");
  await t.reaches("draft");
  expect(await t.refusal("SAY hello")).toContain("not sent it");
});

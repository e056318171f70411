import { existsSync } from "node:fs";
import { join } from "node:path";
import { needingApproval, sessionsOf, startVendor } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { connected, enter, held, idleWith, openTui } from "./helpers.ts";

test("/model hands the conversation to another provider, with its settings", async (context) => {
  const codex = await startVendor("codex", { replies: ["Codex here."] });
  const { pkwn, pane, vendor } = await connected(context, ["Claude here."], { vendors: [codex] });
  await enter(
    pane,
    "/effort high\r/fallback codex, mock\r/mock on\rhello",
    idleWith("Claude here."),
  );

  expect(await enter(pane, "/model", vendor.model)).not.toContain("gemini");
  pane.press("Down");
  await pane.waitFor(codex.model);
  pane.press("Right", "Left", "Enter", "Down", "Enter");
  await pane.waitFor(/takes over from the next message\. About \S+ tokens/);
  await enter(pane, "/effort default\rand you?", idleWith("Codex here."));
  expect(JSON.stringify(codex.requests[0].body)).toContain("Claude here.");
  const [session, ...others] = await sessionsOf(pkwn);
  expect(others).toEqual([]);
  expect(session).toMatchObject({
    backend: "codex",
    model: codex.model,
    fallback: ["codex", "mock"],
    mockAssetMode: true,
  });
  expect(session.effort).toBeUndefined();

  await enter(pane, "/usage", /this session +\S+ in/);
  await enter(pane, "/permission root", '"root" is not one of safe, edit, full');
  await enter(pane, "/connect claude /no/such/folder", "There is no folder");
  await enter(pane, "/frobnicate", "There is no command /frobnicate");
});

test("leaving stops nothing, and /resume, /fork and /rm find the session", async (context) => {
  const answer = held("Finished while you were away.");
  const { pkwn, tmux, pane, vendor } = await connected(context, [answer.step, "For the editor."]);
  pane.type("a long job\r");
  pane.press("C-d");
  await expect.poll(() => pane.variable("pane_dead")).toBe("1");
  await expect.poll(() => vendor.requests).toHaveLength(1);
  const [{ id }] = await sessionsOf(pkwn);
  const messages = [{ role: "user", content: "editor traffic" }];
  await pkwn.api("/v1/chat/completions", { json: { model: "claude", messages } });

  const again = await openTui(tmux, pkwn, { cwd: pkwn.env.HOME });
  expect(await enter(again, "/resume", /a long job +running/)).not.toContain("editor traffic");
  await enter(again, "", /▌ a long job.*Working/s);
  answer.release();
  await again.waitFor(idleWith("Finished while you were away."));

  await enter(again, "/fork", "This is a fork");
  expect(await sessionsOf(pkwn)).toHaveLength(3);
  await enter(again, "/rm", "No, keep it");
  await enter(again, "yes", "Deleted");
  expect(await sessionsOf(pkwn)).toHaveLength(2);
  await enter(again, `/resume ${id.slice(0, 6)}`, "Finished while you were away.");
  again.press("Up", "Up", "Up", "Up", "Up");
  await again.waitFor("❯ a long job");
});

test("a long session opens at its end, scrolls to its start, and is searched", async (context) => {
  const { pkwn, pane, vendor } = await connected(context, []);
  vendor.respondWith(({ messages }) => `Answer to ${messages.at(-1).text}.`);
  const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd, title: "Long" } });
  for (let turn = 0; turn < 70; turn++) {
    const text = turn === 3 ? "the heron" : `question ${turn}`;
    await pkwn.api(`/v1/sessions/${id}/messages`, { json: { text } });
  }

  await enter(pane, `/resume ${id}`, "Answer to question 69.");
  pane.type("\x1b[<64;5;5M");
  expect(await pane.waitFor("↓ more")).toMatch(/^❯\s*$/m);
  await pane.waitFor((screen) => {
    pane.press("PPage", "PPage", "PPage");
    return screen.includes("▌ question 0\n");
  });

  await enter(pane, "/new", "goes back to the last conversation");
  await enter(pane, "/search heron", /Search: heron.*the heron/s);
  expect(await enter(pane, "", "▌ question 4")).toContain("Answer to the heron.");
});

test("/runs tails, answers and cancels other clients' turns", async (context) => {
  const replies = [
    needingApproval("touch from-runs"),
    { text: ["Still going", "."], stall: "text" },
  ];
  const { pkwn, pane } = await connected(context, replies);
  await enter(pane, "/runs", "Nothing is running.");
  const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd } });
  const json = { text: "a night job", approvals: "ask" };
  const result = pkwn.api(`/v1/sessions/${id}/messages`, { json });

  await pane.waitFor(/a night job.*touch from-runs.*y allow/s);
  pane.type("y");
  await pane.waitFor("Still going");
  expect(existsSync(join(pkwn.cwd, "from-runs"))).toBe(true);
  pane.type("x");
  expect(await result).toMatchObject({ outcome: "cancelled" });
  await pane.waitFor("Nothing is running.");
});

test("schedules a prompt against the current target", async (context) => {
  const { pkwn, pane } = await connected(context, []);
  await enter(pane, "/schedule 0 3 * * *", "Write /schedule <min>");
  await enter(pane, "/permission safe\r/schedule 0 3 * * 1 Check the  build", /next Mon.*03:00/);
  const [schedule] = (await pkwn.api("/v1/schedules")).data;
  expect(schedule).toMatchObject({
    cron: "0 3 * * 1",
    prompt: "Check the  build",
    backend: "claude",
    permission: "safe",
    cwd: pkwn.cwd,
  });
  await enter(pane, "/schedules", `${schedule.id.slice(0, 8)}  Check the  build`);
  await enter(pane, `/unschedule ${schedule.id.slice(0, 4)}`, "Deleted the schedule");
  expect((await pkwn.api("/v1/schedules")).data).toEqual([]);
});

test("/connect takes another agent's CLI, by name or from the list", async (context) => {
  const { pkwn, pane } = await connected(context, []);
  await enter(pane, "/connect nobody", 'no backend or agent "nobody"');
  await enter(pane, "/connect agent/mock . small", "Connected to agent/mock:small");
  await enter(pane, "/connect", "❯ agents");
  await enter(pane, "", "Another agent's CLI");
  await enter(pane, "mock", "Connected to agent/mock:default");
  await enter(pane, "hello", idleWith("You said: hello"));
  expect(await sessionsOf(pkwn)).toMatchObject([{ agent: "mock", status: "idle" }]);
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  git,
  needsProgram,
  STALLED,
  scratchDir,
  scratchRepo,
  shell,
  startPkwn,
  startTelegram,
  startVendor,
} from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json, output, scripted } from "./helpers.ts";

const NIGHTLY = "0 3 29 2 *";
const running = (command) => ({ toolCalls: [shell(command)] });

test("a schedule in edit runs the tests in a worktree, pushes a branch and reports", async (context) => {
  needsProgram(context, "bwrap");
  const remote = scratchDir();
  git(remote, "init", "--bare");
  const repo = scratchRepo({
    "sum.test.mjs": 'import { test } from "node:test";\ntest("adds", () => {});\n',
  });
  git(repo, "remote", "add", "origin", remote);
  const commit = "git -c user.name=Agent -c user.email=agent@example.com commit -qm 'Add a report'";
  const vendor = await startVendor("claude", {
    replies: [
      running(`node --test > report.txt && git add report.txt && ${commit}`),
      running("git push origin HEAD:refs/heads/nightly"),
      ({ toolResults }) => `**Pushed.**\n\n\`\`\`\n${toolResults[0].output}\n\`\`\``,
    ],
  });
  const telegram = await startTelegram();
  const chat = telegram.chat(42);
  const config = { telegram: telegram.config, sandbox: { allowCommands: ["git push"] } };
  const pkwn = await startPkwn({ vendors: [vendor], config });

  const { id } = await json(
    pkwn,
    ...["schedules", "add", NIGHTLY, "Test and push", "--backend", "claude", "--cwd", repo],
    ...["--permission", "edit", "--worktree", "--notify-telegram", "42", "--json"],
  );
  expect(await output(pkwn, "schedules", "run", id)).toContain("HEAD -> nightly");

  expect(git(remote, "show", "nightly:report.txt")).toMatch(/pass 1/);
  expect(git(repo, "status", "--short", "--branch")).toBe("## main\n");
  const { sessionId } = await pkwn.api(`/v1/schedules/${id}`);
  const { text } = await chat.waitFor("Pushed.");
  expect(text).toMatch(new RegExp(`^✅ Test and push\n.*HEAD -> nightly.*${sessionId}$`, "s"));
  const events = (await pkwn.api(`/v1/sessions/${sessionId}/events`)).data;
  expect(events.filter(({ type }) => type === "notice")).toEqual([]);

  const { cwd } = await pkwn.api(`/v1/sessions/${sessionId}`);
  expect(existsSync(join(cwd, "report.txt"))).toBe(true);
  await output(pkwn, "schedules", "rm", id);
  expect(existsSync(cwd)).toBe(false);
  expect([...vendor.rejections, ...telegram.rejections]).toEqual([]);
});

test("the hundredth night costs about what the third did", async () => {
  const answer = "All is well. ".repeat(400);
  const { pkwn, vendor } = await scripted(...Array(200).fill(answer));
  const body = { cron: NIGHTLY, prompt: "Check", cwd: pkwn.cwd, permission: "safe" };
  const { id } = await pkwn.api("/v1/schedules", { json: body });

  const bytes = [];
  for (let night = 1; night <= 100; night++) {
    const before = vendor.requests.length;
    expect((await pkwn.api(`/v1/schedules/${id}/run`, { json: {} })).outcome).toBe("done");
    bytes.push(JSON.stringify(vendor.requests.slice(before).map(({ body }) => body)).length);
  }
  expect(bytes[2]).toBeGreaterThan(5000);
  expect(Math.max(...bytes)).toBeLessThan(bytes[2] * 1.5);
  expect((await pkwn.api(`/v1/schedules/${id}/runs`)).data).toHaveLength(50);
});

test("a run that kill -9 cut off is recorded and not repeated; list needs no daemon", async () => {
  const { pkwn, vendor } = await scripted(STALLED);
  const added = await output(
    pkwn,
    "schedules",
    "add",
    NIGHTLY,
    "Check",
    "--timezone",
    "Asia/Tokyo",
  );
  const [, id] = /^Added (\S+)\. Next fire: \d{4}-02-29 03:00 Asia\/Tokyo\.\n$/.exec(added);
  await output(pkwn, "schedules", "run", id.slice(0, 8), "--no-wait");
  await expect.poll(() => vendor.requests).toHaveLength(1);
  expectRefusal(await pkwn.run(["schedules", "run", id]), /under way/, 1);
  await pkwn.killDaemon("SIGKILL");

  const listed = await pkwn.run(["schedules", "list"]);
  expect(listed.stdout).toMatch(/03:00 Asia\/Tokyo +interrupted +Check/);
  expect(listed.stderr).toContain("nothing fires");
  expect(pkwn.pid).toBeUndefined();

  expect(await json(pkwn, "schedules", "runs", id, "--json")).toMatchObject([
    { outcome: "interrupted" },
  ]);
  expect(vendor.requests).toHaveLength(1);
});

test("what could not fire is refused, and a change keeps the other fields", async () => {
  const pkwn = await startPkwn();
  const add = ["schedules", "add", "--backend", "mock"];
  expectRefusal(await pkwn.run([...add, "0 0 30 2 *", "Hi"]), /never comes/);
  expectRefusal(await pkwn.run([...add, NIGHTLY, "Hi", "--notify-telegram", "42"]), /bot token/);

  const flags = ["--timeout", "5", "--approvals", "ask", "--json"];
  const schedule = await json(pkwn, ...add, NIGHTLY, "Hi", ...flags);
  expect(schedule.approvals).toBe("ask");
  const patch = { method: "PATCH", json: { enabled: false, timeoutMs: null, effort: "low" } };
  expect(await pkwn.api(`/v1/schedules/${schedule.id}`, patch)).toEqual({
    ...schedule,
    ...patch.json,
    timeoutMs: undefined,
    nextFireAt: null,
  });
});

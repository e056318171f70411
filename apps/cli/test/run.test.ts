import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { needsProgram, PKWN_BIN, STALLED } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json, output, scripted, startRun } from "./helpers.ts";

const WRITE_NOTE = { name: "write_file", input: { path: "note.txt", content: "hello\n" } };
const ESCAPES = "red \x1b[31m bell \x07 csi \x9b2J";

test("a piped run works in this folder and prints one CloudEvent", async () => {
  const { pkwn } = await scripted({ toolCalls: [WRITE_NOTE] }, "Wrote it.");
  const { code, stdout, stderr } = await pkwn.run(["run", "write", "a", "note"]);
  const event = JSON.parse(stdout);

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(event).toMatchObject({ type: "dev.pkwn.turn.done", data: { summary: "Wrote it." } });
  expect(readFileSync(join(pkwn.cwd, "note.txt"), "utf8")).toBe("hello\n");
  expect(await pkwn.api(`/v1/sessions/${event.subject}`)).toMatchObject({
    origin: "cli",
    title: "write a note",
    path: pkwn.env.PATH,
  });
});

test("each format shows its own part of a turn, and no voided attempt", async () => {
  const turn = [
    { reasoning: "Hmm.", text: "First this.", toolCalls: [WRITE_NOTE] },
    { text: "Voided words", cut: "text" },
    "All done.",
  ];
  const { pkwn } = await scripted(...turn, ...turn, ...turn);

  const transcript = await output(pkwn, "run", "--format", "transcript", "go");
  expect(transcript).toMatch(
    /> go\n.*Hmm\.\nFirst this\.\n→ write_file note\.txt\n.*\+hello.*All done\.\n\[done\]\n$/s,
  );
  expect(transcript).not.toContain("Voided");
  expect(await pkwn.run(["run", "--format", "text", "go"])).toMatchObject({
    stdout: "All done.\n",
    stderr: expect.stringContaining("→ write_file note.txt\n"),
  });
  expect(await output(pkwn, "run", "--format", "summary", "go")).toMatch(
    /^All done\.\n\n\[done in .* tokens in, .*session .*\]\n$/,
  );
});

test("a terminal gets streamed text, with escape sequences shown and not obeyed", async (context) => {
  const script = needsProgram(context, "script");
  const { pkwn } = await scripted(ESCAPES, ESCAPES);
  const command = `"${process.execPath}" "${PKWN_BIN}" run go`;
  const args =
    process.platform === "linux"
      ? ["-qec", command, "/dev/null"]
      : ["-q", "/dev/null", "sh", "-c", command];
  const { stdout } = await promisify(execFile)(script, args, { cwd: pkwn.cwd, env: pkwn.env });
  expect(stdout).toMatch(/^red ␛\[31m bell ␇ csi �2J\r\n\r\n\[done in/);

  const piped = await output(pkwn, "run", "go");
  expect(piped.trim()).not.toMatch(/\p{Cc}/u);
  expect(JSON.parse(piped).data.summary).toBe(ESCAPES);
});

test("stdin is the prompt, and --session continues by a prefix with changed settings", async () => {
  const { pkwn, vendor } = await scripted("One.", "Two.");
  const first = await pkwn.run(["run", "-"], { stdin: "\ufeffnaïve 中文" });
  const { subject } = JSON.parse(first.stdout);
  const args = ["run", "--session", subject.slice(0, 6), "--permission", "safe", "again"];
  const second = await pkwn.run(args, { cwd: "/" });

  expect(JSON.parse(second.stdout)).toMatchObject({ subject, data: { summary: "Two." } });
  expect(JSON.stringify(vendor.requests[1].body)).toMatch(/"naïve 中文".*"One\.".*"again"/);
  expect(await pkwn.api(`/v1/sessions/${subject}`)).toMatchObject({
    permission: "safe",
    cwd: pkwn.cwd,
  });
});

test("the exit code tells how the turn ended", async () => {
  const { pkwn } = await scripted({ fail: "bad_key" }, { fail: "quota" }, STALLED);
  for (const [args, code, outcome] of [
    [[], 1, "error"],
    [[], 1, "rate_limited"],
    [["--timeout", "200"], 124, "timeout"],
  ]) {
    const result = await pkwn.run(["run", ...args, "go"]);
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(/^pkwn: .+\n$/) });
    expect(JSON.parse(result.stdout).type).toBe(`dev.pkwn.turn.${outcome}`);
  }
});

test("each signal cancels the turn", async () => {
  const setup = await scripted(STALLED, STALLED, STALLED);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    const run = await startRun(setup, "go");
    run.child.kill(signal);
    const { code, stdout } = await run.ended;
    expect([code, JSON.parse(stdout).type]).toEqual([130, "dev.pkwn.turn.cancelled"]);
  }
});

test("a signal to a queued run leaves the turn before it alone", async () => {
  const setup = await scripted(STALLED);
  const { id } = await startRun(setup, "first");
  const session = () => setup.pkwn.api(`/v1/sessions/${id}`);
  const queued = setup.pkwn.spawn(["run", "--session", id, "second"]);
  await expect.poll(session).toMatchObject({ queued: 1 });
  queued.child.kill("SIGINT");

  expectRefusal(await queued.ended, /withdrawn/, 130);
  expect(await session()).toMatchObject({ status: "running" });
  await setup.pkwn.api(`/v1/sessions/${id}/stop`, { json: {} });
  await expect.poll(session).toMatchObject({ status: "idle", queued: 0 });
  expect(setup.vendor.requests).toHaveLength(1);
});

test("a run rides out a crash, reports the interruption, and can be resumed", async () => {
  const setup = await scripted(STALLED, "Finished.");
  const run = await startRun(setup, "--format", "transcript", "go");
  await setup.pkwn.restartDaemon("SIGKILL");
  const { code, stdout } = await run.ended;

  expect(code).toBe(1);
  expect(stdout.match(/> go|\[interrupted/g)).toEqual(["> go", "[interrupted"]);
  expect((await json(setup.pkwn, "sessions", "resume", run.id)).data.summary).toBe("Finished.");
});

test("a closed pipe is quiet, and the turn still ends", async () => {
  const { pkwn } = await scripted({ toolCalls: [WRITE_NOTE] }, "Done.");
  const run = pkwn.spawn(["run", "--format", "transcript", "go"]);
  run.child.stdout.destroy();
  expect(await run.ended).toMatchObject({ code: 0, stderr: "" });

  const [{ id, outcome }] = await json(pkwn, "status", "--json");
  expect(outcome).toBe("done");
  const tail = pkwn.spawn(["tail", "--follow", id]);
  tail.child.stdout.destroy();
  expect(await tail.ended).toMatchObject({ code: 0, stderr: "" });
});

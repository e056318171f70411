import { join } from "node:path";
import { CredentialStore } from "@pkwn/store";
import { approveLogin, BuiltPkwn, startPlan, startVendor } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json, output } from "./helpers.ts";

async function onPlan(name) {
  const plan = await startPlan(name, { respond: () => "On the plan." });
  const backends = { [plan.name]: { baseUrl: plan.baseUrl, oauth: plan.oauth } };
  return { plan, pkwn: new BuiltPkwn({ config: { backends } }) };
}

/** Starts a login, and approves the address that it prints. */
async function beginLogin(pkwn, ...args) {
  const login = pkwn.spawn(["auth", "login", ...args]);
  await expect.poll(() => login.output.stdout).toContain("\n");
  return { ...login, callback: await approveLogin(login.output.stdout.trim()) };
}

const answer = (pkwn) => output(pkwn, "run", "--format", "text", "Hello");

test("a key from stdin serves a daemon that is running already", async () => {
  const vendor = await startVendor("claude", { replies: ["Hi."] });
  const pkwn = new BuiltPkwn({ config: { backends: { claude: { baseUrl: vendor.baseUrl } } } });
  await pkwn.startDaemon();
  const login = ["auth", "login", "claude", "--route", "api-key"];

  expect(await pkwn.run(login, { stdin: "" })).toMatchObject({ code: 2 });
  const { code, stdout, stderr } = await pkwn.run(login, { stdin: `\ufeff${vendor.apiKey}\r\n` });

  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain(vendor.apiKey);
  expect(await answer(pkwn)).toBe("Hi.\n");
  expect(await output(pkwn, "auth", "status")).toContain("claude  ready, api-key, stored key");
});

test("Sign in with ChatGPT is offered first, ends with the browser's callback, and is revoked", async () => {
  const { plan, pkwn } = await onPlan("chatgpt");
  const login = await beginLogin(pkwn, "codex");

  await fetch(login.callback);

  expect(await login.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Logged in to codex (user@example.com)"),
    stderr: expect.stringMatching(/\n1\. Sign in with ChatGPT.*\n.*plan pays.*\n.*Terms: https/),
  });
  expect((await json(pkwn, "auth", "status", "--json"))[1]).toMatchObject({
    route: "oauth",
    billing: "plan",
  });
  expect(await output(pkwn, "auth", "logout", "codex")).toContain("revoked");
  expect(plan.tokens.revocations).toBe(1);
  expect(plan.rejections).toEqual([]);
});

test("over SSH, a wrong paste is forgiven and the right one logs in", async () => {
  const { pkwn } = await onPlan("claude-plan");
  const login = await beginLogin(pkwn, "claude", "--route", "oauth");
  const { code, state } = Object.fromEntries(new URL(login.callback).searchParams);

  login.child.stdin.end(`oops\n\n${code}#${state}\n`);

  expect(await login.ended).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("not this login's answer"),
  });
  expect(await answer(pkwn)).toBe("On the plan.\n");
  expect(await output(pkwn, "auth", "status")).toMatch(
    /5h: 75% left, resets \d{4}-\d\d-\d\d \d\d:\d\d/,
  );
});

test("a daemon and two other processes that meet an expired token send one refresh", async () => {
  const { plan, pkwn } = await onPlan("chatgpt");
  const login = await beginLogin(pkwn, "codex");
  login.child.stdin.end(login.callback);
  await login.ended;
  const credentials = new CredentialStore(join(pkwn.home, "credentials.db"));
  const [codex, past] = [credentials.of("codex"), new Date(0).toISOString()];
  codex.write({ ...codex.read(), expiresAt: past, refreshAt: past });
  credentials.close();

  const verify = () => output(pkwn, "verify", "codex", "Hello");
  const outputs = await Promise.all([answer(pkwn), verify(), verify()]);

  expect(outputs).toEqual(Array(3).fill(expect.stringContaining("On the plan.")));
  expect(plan.tokens.refreshes).toBe(1);
});

test("a route that needs a client id says so, and names those that work", async () => {
  const result = await new BuiltPkwn().run(["auth", "login", "gemini", "--route", "oauth"]);

  expectRefusal(result, /backends\.gemini\.oauth\.clientId.*api-key/);
});

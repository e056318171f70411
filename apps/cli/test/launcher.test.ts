import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { BuiltPkwn, isRunning, PKWN_BIN, scratchDir } from "@pkwn/testkit";
import { expect, onTestFinished, test } from "vitest";

/** Flags are not passed on, so only the launcher believes this. */
const POSE_AS_NODE_20 = [
  "--import",
  'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "20.0.0" })',
];

function onOldNode(script, args, env) {
  const child = spawn(process.execPath, [...POSE_AS_NODE_20, script, ...args], { env });
  onTestFinished(() => child.kill());
  return child;
}

test("outside a checkout, an old Node gets a clear message", async () => {
  const installed = scratchDir({
    "a/pkwn/bundle/main.js": "",
    "a/pkwn/package.json": '{"type":"module"}',
  });
  const script = join(installed, "a/pkwn/bin/pkwn.js");
  cpSync(PKWN_BIN, script);
  const child = onOldNode(script, [], {});
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect(stderr).toMatch(/^pkwn: Node 22\.19 or later is needed.*\n$/);
  expect(code).toBe(1);
});

test("in a checkout, it runs on the checkout's Node, and passes on the exit code", async () => {
  const [code] = await once(onOldNode(PKWN_BIN, ["rnu"], new BuiltPkwn().env), "exit");
  expect(code).toBe(2);
});

test.each(["SIGTERM", "SIGKILL"])("%s to the launcher leaves no daemon behind", async (signal) => {
  const pkwn = new BuiltPkwn();
  const launcher = onOldNode(PKWN_BIN, ["daemon"], pkwn.env);
  await expect.poll(() => pkwn.pid).toBeDefined();
  const { pid } = pkwn;
  expect(pid).not.toBe(launcher.pid);
  launcher.kill(signal);
  await expect.poll(() => isRunning(pid)).toBe(false);
});

const BUNDLE = join(dirname(PKWN_BIN), "../bundle");

/** A chunk and all that it imports at once. */
function codeLoadedBy(name, loaded = new Set()) {
  if (loaded.has(name)) {
    return "";
  }
  loaded.add(name);
  const code = readFileSync(join(BUNDLE, name), "utf8");
  const imports = [...code.matchAll(/\b(?:from|import)\s*"\.\/([^"]+\.js)"/g)];
  return code + imports.map(([, imported]) => codeLoadedBy(imported, loaded)).join("");
}

test("what every command loads holds neither zod nor the daemon", () => {
  const code = codeLoadedBy("main.js");
  expect(code.includes("commander.unknownOption")).toBe(true);
  expect(code.match(/ZodError|FST_ERR|better-sqlite3/)?.[0]).toBeUndefined();
});

test("the daemon starts without the schemas of the vendors' formats", () => {
  // The console's chunk has this name too.
  const chunks = readdirSync(BUNDLE).filter((name) => name.startsWith("serve-"));
  const code = chunks.map((name) => codeLoadedBy(name)).join("");
  expect(code.includes("FST_ERR")).toBe(true);
  expect(code.includes("Turn citations off")).toBe(false);
});

#!/usr/bin/env node
// This file runs on whatever Node the host has, so it keeps to old syntax.
import module from "node:module";

// An `import` of node:fs would load its streams and promises too, which takes milliseconds.
const require = module.createRequire(import.meta.url);
const { existsSync } = require("node:fs");

const bundle = new URL("../bundle/main.js", import.meta.url);
const checkoutNode = new URL("../../../node_modules/.bin/node", import.meta.url);

const [major, minor] = process.versions.node.split(".").map(Number);
const isRecent = major > 22 || (major === 22 && minor >= 19);
const isRelaunched = process.env.PKWN_RELAUNCHED !== undefined;

if (!existsSync(bundle)) {
  fail("this checkout is not built yet. Run `npm start` in it.");
} else if (isRecent) {
  if (isRelaunched) {
    endWithLauncher();
  }
  module.enableCompileCache();
  import(bundle);
} else if (!isRelaunched && existsSync(checkoutNode)) {
  relaunch();
} else {
  fail(`Node 22.19 or later is needed, and this is ${process.version}. Install a newer Node.`);
}

function fail(message) {
  console.error(`pkwn: ${message}`);
  process.exitCode = 1;
}

/** Runs the command on the Node that the checkout installed, and stands in for that process. */
function relaunch() {
  const { spawn } = require("node:child_process");
  const { constants } = require("node:os");
  const { fileURLToPath } = require("node:url");
  const child = spawn(fileURLToPath(checkoutNode), process.argv.slice(1), {
    env: { ...process.env, PKWN_RELAUNCHED: "1" },
    stdio: ["inherit", "inherit", "inherit", "ipc"],
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("message", (report) => process.connected && process.send(report, () => {}));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}

/** SIGKILL is the one signal that the launcher cannot pass on. */
function endWithLauncher() {
  delete process.env.PKWN_RELAUNCHED;
  process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.channel.unref();
}

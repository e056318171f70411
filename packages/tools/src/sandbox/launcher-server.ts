// A program that runs in a session's sandbox and starts its commands, so that they share one
// network and need no new sandbox. launcher.ts is its client.

import { readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createSupervisor, type Exit } from "@pkwn/processes";
import { linkTarget, messageOf, readLines } from "@pkwn/protocol/internal/system";
import { type RunningCommand, startCommand } from "../shell/start-command.ts";
import type { LauncherReply, LauncherRequest, RunRequest } from "./launcher-messages.ts";
import { Tunnels } from "./tunnels.ts";

const MAX_POLLS = 10;
const POLL_INTERVAL_MS = 2;
const NOT_STARTED: Exit = { code: 126, signal: null };

// biome-ignore lint/style/noProcessEnv: the sandbox has put the address of its proxy here.
const sandboxEnv = { ...process.env };
const supervisor = createSupervisor();
const commands = new Map<number, RunningCommand>();
const tunnels = new Tunnels(reply);
/** This program, the sandbox's first process, and the relays to the proxy. */
const helpers = new Set(listProcesses());

/** Node writes to a pipe synchronously, so a flood of output waits for pkwn to read it. */
function reply(message: LauncherReply): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function listProcesses(): string[] {
  return process.platform === "linux"
    ? readdirSync("/proc").filter((name) => /^\d+$/.test(name))
    : [];
}

/** A relay forks for each connection. Any other new process has escaped from a command. */
function isHelper(pid: string): boolean {
  if (helpers.has(pid)) {
    return true;
  }
  try {
    const parent = readFileSync(`/proc/${pid}/status`, "utf8").match(/^PPid:\s*(\d+)/m)?.[1] ?? "";
    return helpers.has(parent) && parent !== "1" && parent !== String(process.pid);
  } catch {
    // It has just ended, and may have left a child.
    return false;
  }
}

/**
 * Polls, since a dead process is listed until it is reaped, and a sandbox that seems busy is
 * replaced.
 */
async function isSandboxEmpty(): Promise<boolean> {
  for (let poll = 0; poll < MAX_POLLS && commands.size === 0; poll++) {
    if (listProcesses().every(isHelper)) {
      return true;
    }
    await sleep(POLL_INTERVAL_MS);
  }
  return false;
}

async function reportEnd(id: number, { code, signal }: Exit): Promise<void> {
  commands.delete(id);
  reply({ type: "ended", id, code, signal, isEmpty: await isSandboxEmpty() });
}

async function run(id: number, request: RunRequest): Promise<void> {
  const onOutput = (text: string): void => reply({ type: "output", id, text });
  try {
    const env = { ...sandboxEnv, ...request.env };
    const command = await startCommand(supervisor, { ...request, env, onOutput });
    commands.set(id, command);
    command.ended.then((exit) => reportEnd(id, exit));
  } catch (error) {
    onOutput(messageOf(error));
    void reportEnd(id, NOT_STARTED);
  }
}

async function reportPorts(id: number, commandId: number): Promise<void> {
  reply({ type: "ports", id, ports: (await commands.get(commandId)?.ports()) ?? [] });
}

async function handle(request: LauncherRequest): Promise<void> {
  switch (request.type) {
    case "run":
      return run(request.id, request);
    case "input":
      return commands.get(request.id)?.write(request.text);
    case "stop":
      return commands.get(request.id)?.stop();
    case "ports":
      return void reportPorts(request.id, request.commandId);
    case "connect":
      return tunnels.attach(
        request.id,
        connect({ ...request.to, allowHalfOpen: true, noDelay: true }),
      );
    default:
      return tunnels.receive(request);
  }
}

export async function main(): Promise<void> {
  process.stdout.on("error", () => {});
  reply({ type: "ready", mountNamespace: linkTarget("/proc/self/ns/mnt") ?? "" });
  // stdin closes when pkwn exits, for any reason.
  for await (const line of readLines(process.stdin)) {
    await handle(JSON.parse(line));
  }
  await supervisor.killAll();
}

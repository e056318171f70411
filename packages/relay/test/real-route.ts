import { readFileSync } from "node:fs";
import { createMemoryLog } from "@pkwn/agent-loop";
import { createSupervisor } from "@pkwn/processes";
import { defineTool, userMessage } from "@pkwn/protocol";
import {
  ManualClock,
  ONE_PIXEL_PNG,
  offlineProgram,
  scratchDir,
  startVendorFor,
} from "@pkwn/testkit";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { CliRoute } from "../src/index.ts";

export const PIXEL = { mediaType: "image/png", data: ONE_PIXEL_PNG };

/** A call to one of pkwn's tools, under the name that the program's model knows it by. */
export function callOn(backend, name, input = {}) {
  return backend === "claude"
    ? { name: `mcp__pkwn__${name}`, input }
    : { name, namespace: "pkwn", input };
}

export function tool(name, run) {
  return defineTool({
    name,
    description: `The ${name} tool.`,
    permission: "safe",
    input: z.looseObject({}),
    prepare: (input, context) => ({ run: async () => run(input, context) }),
  });
}

/** A route to the real program, whose model is a mock. */
export async function realRoute(backend, { programEnv, ...options } = {}) {
  const vendor = await startVendorFor(backend);
  const program = offlineProgram(backend, vendor);
  const clock = new ManualClock();
  const supervisor = createSupervisor();
  const children = [];
  const route = new CliRoute({
    backend,
    supervisor: {
      async spawn(...args) {
        const child = await supervisor.spawn(...args);
        children.push(child);
        return child;
      },
    },
    env: {},
    programEnv: { ...program.env, ...programEnv },
    emptyDir: scratchDir(),
    version: "0.0.0",
    clock,
    ...options,
  });
  onTestFinished(() => supervisor.killAll());
  const cwd = scratchDir();

  function session({ history, ...settings } = {}) {
    const events = [];
    const log = createMemoryLog({ history, onEvent: (event) => events.push(event) });
    const sessionId = crypto.randomUUID();
    async function send(text, { images, driver = route.driver, ...more } = {}) {
      events.length = 0;
      await log.commit({ messages: text === undefined ? [] : [userMessage(text, images)] });
      const { signal } = new AbortController();
      const turn = {
        sessionId,
        turnId: "t",
        cwd,
        permission: "safe",
        model: "default",
        signal,
        log,
      };
      return driver.runTurn({ ...turn, system: "You are pkwn.", tools: [], ...settings, ...more });
    }
    return { events, log, send };
  }

  const lastRequest = () => vendor.requests.at(-1).parsed;
  const envOf = (child) => readFileSync(`/proc/${child.pid}/environ`, "utf8");
  return { vendor, program, route, clock, children, cwd, session, lastRequest, envOf };
}

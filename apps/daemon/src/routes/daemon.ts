import { lazy } from "@pkwn/protocol/internal";
import type { Handlers } from "../http/handlers.ts";
import { VERSION } from "../version.ts";
import type { Services } from "../wiring/services.ts";

const openApi = lazy(async () => (await import("../http/openapi.ts")).describeApi());

export function daemonHandlers({ sessions, reloader, toolbox, log }: Services): Handlers<"daemon"> {
  return {
    "GET /healthz": () => ({ status: "ok", name: "pkwn", version: VERSION, pid: process.pid }),

    "HEAD /healthz": () => undefined,

    "GET /openapi.json": () => openApi(),

    "POST /v1/reload": () => {
      const report = reloader.reload();
      log.info(report, "Reloaded the config");
      return report;
    },

    "GET /v1/sandbox": async () => (await toolbox()).sandboxStatus(),

    "GET /v1/usage": ({ query }) => sessions.usage(query),
  };
}

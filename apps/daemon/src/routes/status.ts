import { type Health, UsageQuery } from "@pkwn/protocol";
import type { App } from "../http/app.ts";
import { VERSION } from "../version.ts";
import type { Services } from "../wiring/services.ts";

export function statusRoutes(app: App, { sessions }: Services): void {
  app.get(
    "/healthz",
    {
      schema: { summary: "Whether the daemon is up", security: [] },
      config: { needsNoKey: true },
      exposeHeadRoute: true,
    },
    (): Health => ({ status: "ok", name: "pkwn", version: VERSION, pid: process.pid }),
  );

  app.get(
    "/v1/usage",
    { schema: { summary: "Tokens by backend and by day", querystring: UsageQuery } },
    ({ query }) => sessions.usage(query),
  );
}

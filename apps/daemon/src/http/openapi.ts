import { loadFormats } from "../drop-in/formats.ts";
import { ModeFields } from "../drop-in/mode.ts";
import { lazy } from "../lazy.ts";
import { VERSION } from "../version.ts";
import type { Services } from "../wiring/services.ts";
import { type App, createApp, type Routes } from "./app.ts";

/** The routes are declared again on an app that never listens, and only once someone asks. */
export function serveOpenApi(app: App, services: Services, routes: readonly Routes[]): void {
  const describe = lazy(async () => {
    const { jsonSchemaTransform } = await import("fastify-type-provider-zod");
    const formats = await loadFormats();
    const model = createApp();
    model.addHook("onRoute", (route) => {
      const format = route.config?.format;
      if (format) {
        route.schema = { ...route.schema, body: formats[format].schema.and(ModeFields) };
      }
    });
    await model.register(import("@fastify/swagger"), {
      transform: jsonSchemaTransform,
      openapi: {
        openapi: "3.1.0",
        info: { title: "pkwn", version: VERSION },
        components: {
          securitySchemes: {
            bearer: { type: "http", scheme: "bearer" },
            apiKey: { type: "apiKey", in: "header", name: "x-api-key" },
          },
        },
        security: [{ bearer: [] }, { apiKey: [] }],
      },
    });
    for (const declare of routes) {
      declare(model, services);
    }
    await model.ready();
    return model.swagger();
  });
  app.get("/openapi.json", () => describe());
}

import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import cors from "@fastify/cors";
import websocket from "@fastify/websocket";
import { NotFoundError } from "@pkwn/protocol";
import { MAX_BODY_BYTES, plainError } from "@pkwn/protocol/internal";
import { listRoutes } from "@pkwn/protocol/internal/routes";
import type { FastifyReply, FastifyRequest } from "fastify";
import { loadFormat } from "../drop-in/formats.ts";
import { createHandlers } from "../routes/index.ts";
import type { Services } from "../wiring/services.ts";
import { Access } from "./access.ts";
import { type App, createApp } from "./app.ts";
import { parseJsonBody } from "./body.ts";
import type { Pace } from "./event-stream.ts";
import { HttpError, toFailure } from "./failure.ts";
import { serveRoutes } from "./handlers.ts";
import { guardRuns } from "./run-rights.ts";

const MAX_PATH_PARAMETER_LENGTH = 1024;
const UPLOAD_TIMEOUT_MS = 300_000;
const DISCARD_BODY_MS = 5000;
const CLOSING_GRACE_MS = 500;
const API_PATH = /^\/v1(\/|\?|$)/;

declare module "fastify" {
  interface FastifyRequest {
    /** Set when the caller is a paired device, using its token instead of the key. */
    deviceId?: string;
  }
}

export interface ServerOptions {
  services: Services;
  apiKey: string;
  pace: Pace;
  /** Requests wait for this, so that none sees a session before recovery has finished. */
  started: Promise<void>;
  stopping: AbortSignal;
}

export async function createServer(options: ServerOptions): Promise<App> {
  const { services, apiKey, pace, started, stopping } = options;
  const { config, log } = services;
  const app = createApp({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: UPLOAD_TIMEOUT_MS,
    return503OnClosing: false,
    // Otherwise each route sets a timer as it is registered. No plugin here waits for anything.
    pluginTimeout: 0,
    // A HEAD of a stream would never end.
    exposeHeadRoutes: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: MAX_PATH_PARAMETER_LENGTH },
    frameworkErrors: sendError,
    // Java's HTTP client offers an HTTP/2 upgrade with every request, which must be ignored.
    http: {
      shouldUpgradeCallback: ({ headers }) => headers.upgrade?.toLowerCase() === "websocket",
    },
  });
  app.decorate("pace", pace);

  async function sendError(
    error: unknown,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<void> {
    const failure = toFailure(error, log);
    if (failure.status === 413) {
      // Drain the body first: a client that is cut off mid-upload sees a broken pipe, not the
      // response.
      const timeout = AbortSignal.timeout(DISCARD_BODY_MS);
      await finished(request.raw.resume(), { signal: timeout }).catch(() => undefined);
    }
    if (failure.status === 401) {
      reply.header("www-authenticate", "Bearer");
    }
    const format = request.routeOptions.config?.format;
    const writeError = format ? (await loadFormat(format)).writeError : plainError;
    reply.code(failure.status).send(writeError(failure));
  }
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(({ method, url }) => {
    const message = `There is no route ${method} ${url.split("?")[0]}. /openapi.json lists them.`;
    throw new NotFoundError("route_not_found", message);
  });

  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, async (_: unknown, bytes: Buffer) =>
    parseJsonBody(bytes),
  );

  // Registered first, since its hooks close the socket of an upgrade that a later hook rejects.
  await app.register(websocket, { options: { maxPayload: MAX_BODY_BYTES } });
  const access = new Access(config, apiKey);
  app.addHook("onRequest", async ({ raw }) => access.checkSource(raw));
  await app.register(cors, {
    // Checked on each request, since a reload may change the list.
    origin: async (origin?: string) =>
      origin !== undefined && config.allowedOrigins.includes(origin),
    methods: [...new Set(listRoutes().map(({ method }) => method))],
    exposedHeaders: "*",
  });
  guardRuns(app, services);
  app.decorateRequest("deviceId", undefined);
  app.addHook("onRequest", async (request, reply) => {
    const { raw, method, url, routeOptions, run } = request;
    if (request.is404 && (method === "GET" || method === "HEAD") && !API_PATH.test(url)) {
      const { serveConsole } = await import("../console/serve.ts");
      if (await serveConsole(await services.consoleFiles(), request, reply)) {
        return;
      }
    }
    if (!routeOptions.config.needsNoKey && !run) {
      request.deviceId = services.devices.authenticate(raw, reply.raw);
      if (request.deviceId === undefined) {
        access.checkKey(raw);
      }
    }
    // `curl -d` labels JSON as form data.
    delete raw.headers["content-type"];
    await started;
    if (stopping.aborted) {
      throw new HttpError(503, "shutting_down", "The daemon is shutting down. Try again shortly.");
    }
  });
  app.addHook("onResponse", ({ method, routeOptions }, { statusCode, elapsedTime }, done) => {
    log.debug({ method, route: routeOptions.url, statusCode, elapsedMs: elapsedTime }, "Answered");
    done();
  });

  serveRoutes(app, createHandlers(services));
  return app;
}

/** Gives open responses a grace period, then closes the remaining connections. */
export async function closeServer(app: App): Promise<void> {
  const closed = app.close();
  await Promise.race([closed, sleep(CLOSING_GRACE_MS, undefined, { ref: false })]);
  app.server.closeAllConnections();
  for (const socket of app.websocketServer.clients) {
    socket.terminate();
  }
  await closed;
}

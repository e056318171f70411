import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { validate } from "@pkwn/protocol";
import Fastify, {
  type FastifyBaseLogger,
  type FastifyHttpOptions,
  type FastifyInstance,
  type FastifySchemaCompiler,
  type FastifyServerOptions,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { z } from "zod";
import type { FormatName } from "../drop-in/formats.ts";
import type { Services } from "../wiring/services.ts";
import type { Pace } from "./event-stream.ts";
import type { RunGrant } from "./run-tokens.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** The route checks its callers by itself, or has nothing to hide. */
    needsNoKey?: boolean;
    /** For a route that speaks another's format. */
    format?: FormatName;
  }
  interface FastifyRequest {
    /** Set when the caller is an agent that pkwn runs, with its token in place of the key. */
    run?: RunGrant;
  }
  interface FastifyInstance {
    pace: Pace;
  }
}

export type App = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** One feature's routes. It only declares them: it runs a second time, for `/openapi.json`. */
export type Routes = (app: App, services: Services) => void;

const SUBJECTS: Readonly<Record<string, string>> = { querystring: "Bad query", params: "Bad path" };

const compileValidator: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart = "" }) =>
  (data) => {
    try {
      return { value: validate(schema, data ?? {}, SUBJECTS[httpPart] ?? "Bad request") };
    } catch (error) {
      return { error: error as Error };
    }
  };

/** Schemas are zod's, so fastify's own compilers, which are slow to load, never are. */
export function createApp(options: FastifyHttpOptions<Server> = {}): App {
  const compilersFactory = {
    buildValidator: () => compileValidator,
    buildSerializer: () => () => JSON.stringify,
  } as unknown as NonNullable<FastifyServerOptions["schemaController"]>["compilersFactory"];
  return Fastify({ ...options, schemaController: { compilersFactory } }).withTypeProvider();
}

import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ONE_PIXEL_PNG } from "../samples.ts";

const READ_ONLY = { annotations: { readOnlyHint: true } };

function text(value: unknown): { content: { type: "text"; text: string }[] } {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

/** A server on the official SDK, with the odd names, schemas and results that real ones have. */
export function createSampleServer(): McpServer {
  const server = new McpServer({ name: "sample", version: "1.0.0" });
  const addends = z.object({ a: z.number(), b: z.number() });
  const query = fromJsonSchema({
    type: "object",
    properties: { $filter: { type: "string" }, tags: { type: "array" } },
    required: ["$filter"],
  });

  server.registerTool("add", { ...READ_ONLY, inputSchema: addends }, ({ a, b }) => text(a + b));
  server.registerTool("notes.search", { inputSchema: query }, (input) => text(input));
  server.registerTool("process", READ_ONLY, () => text({ pid: process.pid, env: process.env }));
  server.registerTool("pictures", {}, () => ({
    content: [ONE_PIXEL_PNG, btoa("<svg/>")].map((data) => ({
      type: "image",
      mimeType: "image/jpeg",
      data,
    })),
  }));
  server.registerTool("fail", {}, () => ({ ...text("No such note"), isError: true }));
  server.registerTool("hang", {}, () => new Promise(() => undefined));
  return server;
}

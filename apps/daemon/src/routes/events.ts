import { type AgentEvent, EventsQuery, type TurnReceipt } from "@pkwn/protocol";
import { plainError } from "@pkwn/protocol/internal";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import type { App } from "../http/app.ts";
import { EventStream, whenClientLeaves } from "../http/event-stream.ts";
import { HttpError, toFailure } from "../http/failure.ts";
import type { Services } from "../wiring/services.ts";
import { ById, Flag } from "./params.ts";

const KEEP_ALIVE = ": keep-alive\n\n";

export function eventRoutes(app: App, services: Services): void {
  const { sessions } = services;
  app.get(
    "/v1/sessions/:id/events",
    {
      schema: {
        summary: "Stored events; with stream=1, stored and then live ones",
        params: ById,
        querystring: EventsQuery.extend({ stream: Flag }),
        headers: z.looseObject({ "last-event-id": EventsQuery.shape.after }),
      },
    },
    async ({ params, query, headers }, reply) => {
      if (!query.stream) {
        return { data: sessions.events(params.id, query) };
      }
      // An EventSource reconnects to the URL it began with, so its header is the newer word.
      const after = headers["last-event-id"] ?? query.after ?? 0;
      await streamEvents(
        services,
        sessions.follow(params.id, after, whenClientLeaves(reply)),
        reply,
      );
    },
  );
}

export function streamTurn(
  services: Services,
  receipt: TurnReceipt,
  reply: FastifyReply,
): Promise<void> {
  const { sessions } = services;
  const left = whenClientLeaves(reply);

  async function* toTheEnd(): AsyncGenerator<AgentEvent[]> {
    let last: AgentEvent | undefined;
    for await (const events of sessions.followTurn(receipt, left)) {
      last = events.at(-1);
      yield events;
    }
    if (last?.type !== "turn_ended" && !left.aborted) {
      // The end could not be stored, so it is no event.
      const { error } = await sessions.result(receipt);
      throw new HttpError(503, error?.code ?? "stream_ended", error?.message ?? "Attach again.");
    }
  }
  return streamEvents(services, toTheEnd(), reply);
}

async function streamEvents(
  { log }: Services,
  batches: AsyncIterable<AgentEvent[]>,
  reply: FastifyReply,
): Promise<void> {
  const stream: EventStream = new EventStream(reply, () => stream.write(KEEP_ALIVE));
  try {
    await stream.write(KEEP_ALIVE);
    for await (const events of batches) {
      await stream.write(events.map(writeEvent).join(""));
    }
  } catch (error) {
    await stream.write(
      `event: error\ndata: ${JSON.stringify(plainError(toFailure(error, log)))}\n\n`,
    );
  } finally {
    stream.end();
  }
}

function writeEvent(event: AgentEvent): string {
  return `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`;
}

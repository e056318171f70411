import { lazy } from "@pkwn/protocol/internal";
import type { FastifyReply, FastifyRequest } from "fastify";
import { withAnswer } from "../drop-in/answer-id.ts";
import { estimateTokens } from "../drop-in/count-tokens.ts";
import { DisconnectedTurns } from "../drop-in/disconnected-turns.ts";
import { Exchange } from "../drop-in/exchange.ts";
import { type FormatName, loadFormat, loadFormats } from "../drop-in/formats.ts";
import { readMode } from "../drop-in/mode.ts";
import { makeModelModeFolder, startAgentTurn, startModelTurn } from "../drop-in/start-turn.ts";
import type { Handlers } from "../http/handlers.ts";
import type { Services } from "../wiring/services.ts";

/** The routes in the vendors' own formats. */
export function dropInHandlers(services: Services): Handlers<"dropIn"> {
  const modelModeFolder = lazy(() => makeModelModeFolder(services));
  const disconnected = new DisconnectedTurns();

  async function serve(
    name: FormatName,
    incoming: FastifyRequest,
    reply: FastifyReply,
  ): Promise<void> {
    const { body, headers } = incoming;
    const format = await loadFormat(name);
    const request = format.read(body, (id) =>
      withAnswer(id, (turn) => services.sessions.clientHistories.answerOf(turn)),
    );
    const mode = readMode(body, headers);
    const turn = mode.isAgent
      ? await disconnected.turnFor(reply, mode, () => startAgentTurn(services, request, mode))
      : await startModelTurn(services, request, mode, modelModeFolder());
    await new Exchange({ services, format, request, mode, turn, reply }).answer();
    if (mode.isEphemeral) {
      await turn.sessions.delete(turn.receipt.sessionId);
    }
    await reply;
  }

  return {
    "POST /v1/chat/completions": (request, reply) => serve("chatCompletions", request, reply),

    "POST /v1/responses": (request, reply) => serve("responses", request, reply),

    "POST /v1/messages": (request, reply) => serve("anthropicMessages", request, reply),

    "POST /v1/messages/count_tokens": async ({ body }) => {
      const { readToCount } = await loadFormats();
      return { input_tokens: estimateTokens(readToCount(body)) };
    },
  };
}

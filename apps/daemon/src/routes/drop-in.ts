import type { FastifyReply, FastifyRequest, RouteShorthandOptions } from "fastify";
import { withAnswer } from "../drop-in/answer-id.ts";
import { estimateTokens } from "../drop-in/count-tokens.ts";
import { Exchange } from "../drop-in/exchange.ts";
import { type FormatName, loadFormat, loadFormats } from "../drop-in/formats.ts";
import { readMode } from "../drop-in/mode.ts";
import { makeModelModeFolder, startAgentTurn, startModelTurn } from "../drop-in/start-turn.ts";
import { UnheardTurns } from "../drop-in/unheard-turns.ts";
import type { App } from "../http/app.ts";
import { lazy } from "../lazy.ts";
import type { Services } from "../wiring/services.ts";

/** The routes in the vendors' own formats. */
export function dropInRoutes(app: App, services: Services): void {
  const modelModeFolder = lazy(() => makeModelModeFolder(services));
  const unheard = new UnheardTurns();

  async function serve(
    name: FormatName,
    incoming: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const { body, headers } = incoming;
    const format = await loadFormat(name);
    const request = format.read(body, (id) =>
      withAnswer(id, (turn) => services.sessions.clientHistories.answerOf(turn)),
    );
    const mode = readMode(body, headers);
    const turn = mode.isAgent
      ? await unheard.turnFor(reply, mode, () => startAgentTurn(services, request, mode))
      : await startModelTurn(services, request, mode, modelModeFolder());
    await new Exchange({ services, format, request, mode, turn, reply }).answer();
    if (mode.isEphemeral) {
      await turn.sessions.delete(turn.receipt.sessionId);
    }
    return reply;
  }

  for (const [url, summary, format] of [
    ["/v1/chat/completions", "OpenAI's chat completions", "chatCompletions"],
    ["/v1/responses", "OpenAI's responses", "responses"],
    ["/v1/messages", "Anthropic's messages", "anthropicMessages"],
  ] as const) {
    app.post(url, speaking(format, summary), (request, reply) => serve(format, request, reply));
  }

  app.post(
    "/v1/messages/count_tokens",
    speaking("anthropicMessages", "An estimate of a request's size"),
    async ({ body }) => {
      const { readToCount } = await loadFormats();
      return { input_tokens: estimateTokens(readToCount(body)) };
    },
  );
}

/** The format checks the body as it reads it. */
function speaking(format: FormatName, summary: string): RouteShorthandOptions {
  return { schema: { summary }, config: { format } };
}

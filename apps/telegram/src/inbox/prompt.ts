import type { Session, TurnOptions } from "@pkwn/protocol";
import { findSession, startSession } from "../chat-session.ts";
import type { Gateway } from "../context.ts";
import type { Place, Prompt } from "../state/schema.ts";
import { resumeFirst } from "../turns/resume.ts";
import { fetchAttachments } from "./attachments.ts";
import type { Effect } from "./handle.ts";
import { answerQuestion } from "./question.ts";

const ALBUM_PAUSE_MS = 1000;

export async function submitPrompt(gateway: Gateway, prompt: Prompt): Promise<Effect> {
  const { client, state, signal } = gateway;
  await completeAlbum(gateway, prompt);
  const session = (await findSession(gateway, prompt)) ?? (await firstSession(gateway, prompt));
  const answered = await answerQuestion(gateway, prompt, session);
  if (answered) {
    return answered;
  }
  const { images, notes } = await fetchAttachments(gateway, prompt.attachments, session.cwd);
  const text = [prompt.text, ...notes].filter(Boolean).join("\n\n");

  await resumeFirst(gateway, session);
  const receipt = await client.turns.enqueue(
    session.id,
    { text, images, ...turnOptionsOf(prompt.place) },
    { idempotencyKey: idempotencyKeyOf(gateway, prompt.place), signal },
  );
  return () => state.awaitTurn(prompt.place, receipt);
}

/** The gateway tells the chat of its own turns, so a subscription must not tell it again. */
export function turnOptionsOf({ chatId }: Place): TurnOptions {
  return { approvals: "ask", mute: [{ kind: "telegram", chatId }] };
}

export function idempotencyKeyOf({ botId }: Gateway, { chatId, messageId }: Place): string {
  return `telegram:${botId}:${chatId}:${messageId}`;
}

async function firstSession(gateway: Gateway, { place }: Prompt): Promise<Session> {
  const { state } = gateway;
  const hadOne = state.sessionIdOf(place.chatId) !== undefined;
  const session = await startSession(gateway, place);
  if (hadOne) {
    state.commit(() => state.say(place, "This chat's session was deleted, so this is a new one."));
  }
  return session;
}

/** Telegram does not say how many parts an album has, so a pause ends it. */
async function completeAlbum({ state, clock, signal }: Gateway, prompt: Prompt): Promise<void> {
  while (prompt.albumId !== undefined) {
    const count = prompt.attachments.length;
    await clock.sleep(ALBUM_PAUSE_MS, signal);
    if (prompt.attachments.length === count) {
      state.commit(() => {
        prompt.albumId = undefined;
      });
    }
  }
}

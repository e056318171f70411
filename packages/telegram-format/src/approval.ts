import type { ApprovalRequest, Decision } from "@pkwn/protocol";
import { describeInput } from "@pkwn/protocol/internal";
import { type TelegramMessage, toMessages } from "./messages.ts";
import { codeBlockTag, span } from "./spans.ts";

const MAX_INPUT_SHOWN = 12_000;
/** They would make a command read differently from how it runs. */
const REORDERING_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/** An `approval_requested` event, or the `data` of its notification. */
export interface ApprovalQuestion extends Pick<ApprovalRequest, "reason" | "name" | "input"> {
  sessionId: string;
  seq: number;
  childSessionId?: string;
}

/** It names the question by `seq`, as a call's id may not fit in a button's 64 bytes. */
export interface ApprovalPress {
  decision: Decision;
  sessionId: string;
  seq: number;
}

/** What would run, with Allow and Deny buttons under the last message. */
export function approvalMessages(question: ApprovalQuestion): TelegramMessage[] {
  const { sessionId, seq, reason, name, childSessionId } = question;
  const input = describeInput(question.input).replaceAll(REORDERING_MARKS, "\ufffd");
  const unshown = input.length - MAX_INPUT_SHOWN;
  const body = [
    span(`${reason}\n\n`),
    span(input.slice(0, MAX_INPUT_SHOWN), codeBlockTag()),
    span(unshown > 0 ? `\n\n⚠️ ${unshown} more characters are not shown.` : ""),
  ];
  const title = `${childSessionId ? "A subagent needs approval" : "Approval needed"}: ${name}`;
  const buttons = [
    { text: "Allow", callback_data: `allow:${sessionId}:${seq}` },
    { text: "Deny", callback_data: `deny:${sessionId}:${seq}` },
  ];
  const messages = toMessages(body, { title, sessionId });
  return messages.map((message) =>
    message === messages.at(-1)
      ? { ...message, replyMarkup: { inline_keyboard: [buttons] } }
      : message,
  );
}

/** Reads the `callback_data` of one of those buttons. */
export function parseApprovalPress(data: string): ApprovalPress | undefined {
  const [, decision, sessionId, seq] = /^(allow|deny):([\w-]+):([1-9]\d{0,14})$/.exec(data) ?? [];
  return sessionId ? { decision: decision as Decision, sessionId, seq: Number(seq) } : undefined;
}

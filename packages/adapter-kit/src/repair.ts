import { createHash, type Hash } from "node:crypto";
import {
  type AssistantMessage,
  type Message,
  type Origin,
  type ToolCall,
  type ToolMessage,
  type ToolSpec,
  toolCallsOf,
  userMessage,
} from "@pkwn/protocol";
import {
  cleanAssistantMessage,
  cleanUserMessage,
  isBlank,
  orphanAsUserMessage,
  withTrueType,
} from "./clean-message.ts";
import { digestOf, digestOfMessage } from "./digest.ts";
import { hasSameJson } from "./json.ts";
import { claimCallId } from "./names.ts";
import { type Step, splitIntoSteps } from "./steps.ts";

const OPENING = userMessage("(The conversation begins.)");
const CONTINUE_MESSAGE = userMessage("Continue.");
const NO_OUTPUT = "(no output)";
const NO_RESULT = "No result was recorded for this call. It may or may not have run.";
const NOT_RUN = "This call was not run, as its arguments were incomplete or not valid JSON.";
const PREFIX_LENGTH = 22;
const ACCOUNT_MARK_LENGTH = 8;

export interface RepairTarget extends Omit<Origin, "prefix"> {
  account?: string;
  system?: string;
  tools: readonly ToolSpec[];
  /** Whether a reply's `vendor` data goes back even after something before it has changed. */
  keepsStaleState?: boolean;
}

export interface RepairedHistory {
  messages: Message[];
  /** For the `origin` of the reply. */
  prefix: string;
  /** The ids that a new call must not have. */
  callIds: Set<string>;
}

/** The repair of a history as far as its last reply, which the next request can continue. */
interface Checkpoint {
  target: RepairTarget;
  history: readonly Message[];
  repair: Repair;
}

/** One for each conversation, weakly keyed by its first message. */
const checkpoints = new WeakMap<Message, Checkpoint>();

/**
 * Repairs any history so that every vendor accepts it. A step's repair depends only on the step and
 * what precedes it, so a growing history keeps its cached prefix.
 */
export function repairHistory(history: readonly Message[], given: RepairTarget): RepairedHistory {
  // Copied, as the checkpoint keeps it and the caller may change it.
  const target = { ...given, tools: [...given.tools] };
  const [first] = history;
  const lastStep = history.findLastIndex((_, index) => beginsStep(history, index));
  if (!first || lastStep < 0) {
    return new Repair(target).addSteps(history).finish();
  }
  const known = checkpoints.get(first);
  const start = known && continues(known, history, target) ? known : undefined;
  const repair = start?.repair ?? new Repair(target);
  // Dropped first, so that a failure cannot leave a checkpoint that is half extended.
  checkpoints.delete(first);
  repair.addSteps(history.slice(start?.history.length, lastStep));
  checkpoints.set(first, { target, history: history.slice(0, lastStep), repair });
  return new Repair(target, repair).addSteps(history.slice(lastStep)).finish();
}

function beginsStep(history: readonly Message[], index: number): boolean {
  return (
    index > 0 && history[index]?.role === "assistant" && history[index - 1]?.role !== "assistant"
  );
}

function continues(known: Checkpoint, history: readonly Message[], target: RepairTarget): boolean {
  return (
    beginsStep(history, known.history.length) &&
    known.history.every((message, index) => message === history[index]) &&
    hasSameJson(known.target, target)
  );
}

class Repair {
  readonly #target: RepairTarget;
  readonly #digest: Hash;
  /**
   * Appended to a prefix when stale state is kept, so that the state never goes to another account.
   */
  readonly #accountMark: string;
  readonly #messages: Message[];
  readonly #storedIds: Set<string>;
  readonly #sentIds: Set<string>;

  /** With `original`, it starts as a copy of that repair. */
  constructor(target: RepairTarget, original?: Repair) {
    this.#target = target;
    this.#accountMark = `.${digestOf(target.account ?? "").slice(0, ACCOUNT_MARK_LENGTH)}`;
    this.#digest = original ? original.#digest.copy() : digestOfSettings(target);
    this.#messages = original ? [...original.#messages] : [];
    this.#storedIds = new Set(original ? original.#storedIds : []);
    this.#sentIds = new Set(original ? original.#sentIds : []);
  }

  addSteps(history: readonly Message[]): this {
    for (const step of splitIntoSteps(history)) {
      this.#addStep(step);
    }
    return this;
  }

  finish(): RepairedHistory {
    this.#endWithUserMessage();
    const callIds = this.#sentIds.union(this.#storedIds);
    const prefix = this.#prefix() + (this.#target.keepsStaleState ? this.#accountMark : "");
    return { messages: this.#messages, prefix, callIds };
  }

  #addStep({ reply, answers }: Step): void {
    const results = Map.groupBy(
      answers.filter((answer) => answer.role === "tool"),
      (result) => result.callId,
    );
    if (reply) {
      this.#addReply(reply, results);
    }
    const called = new Set(reply && toolCallsOf(reply).map((call) => call.id));
    for (const answer of answers) {
      if (answer.role === "user") {
        this.#addUnlessEmpty(cleanUserMessage(answer));
      } else if (!called.has(answer.callId)) {
        this.#add(orphanAsUserMessage(answer));
      }
    }
  }

  #addReply(reply: AssistantMessage, results: Map<string, ToolMessage[]>): void {
    this.#endWithUserMessage();
    const clean = cleanAssistantMessage(reply, this.#isOwn(reply));
    if (clean.content.length === 0) {
      return;
    }
    const sent: AssistantMessage = { role: "assistant", content: [] };
    this.#add(sent, clean);
    for (const block of clean.content) {
      if (block.type !== "tool_call") {
        sent.content.push(block);
        continue;
      }
      const id = claimCallId(this.#sentIds, block.id, "replay");
      this.#storedIds.add(block.id);
      sent.content.push({ ...block, id });
      const result = results.get(block.id)?.shift() ?? missingResult(block);
      const output = isBlank(result.output) ? NO_OUTPUT : result.output;
      const images = result.images?.map(withTrueType);
      this.#add({ ...result, callId: id, name: block.name, output, images }, result);
    }
  }

  #isOwn({ origin }: AssistantMessage): boolean {
    const { backend, route, model, keepsStaleState } = this.#target;
    if (origin?.backend !== backend || origin.route !== route || origin.model !== model) {
      return false;
    }
    const { prefix = "" } = origin;
    if (keepsStaleState && prefix.endsWith(this.#accountMark)) {
      return true;
    }
    return prefix.startsWith(this.#prefix());
  }

  /** Vendors reply only after a user or tool message. */
  #endWithUserMessage(): void {
    const last = this.#messages.at(-1);
    if (!last) {
      this.#add(OPENING);
    } else if (last.role === "assistant") {
      this.#add(CONTINUE_MESSAGE);
    }
  }

  #addUnlessEmpty(message: Message & { content: unknown[] }): void {
    if (message.content.length > 0) {
      this.#add(message);
    }
  }

  /** `source` is the same object in every request, so its digest is cached. */
  #add(message: Message, source: Message = message): void {
    this.#messages.push(message);
    this.#digest.update(digestOfMessage(source));
  }

  #prefix(): string {
    return this.#digest.copy().digest("base64url").slice(0, PREFIX_LENGTH);
  }
}

function digestOfSettings({ account, system, tools }: RepairTarget): Hash {
  const specs = tools.map((tool) => [tool.name, tool.description, tool.inputSchema]);
  return createHash("sha256").update(JSON.stringify([account, system, specs]));
}

function missingResult(call: ToolCall): ToolMessage {
  const output = call.fault ? NOT_RUN : NO_RESULT;
  return { role: "tool", callId: call.id, name: call.name, output, isError: true };
}

import {
  type Driver,
  type Message,
  permits,
  type Session,
  type Tool,
  type Turn,
  type TurnLog,
  userMessage,
} from "@pkwn/protocol";
import type { StoredContext } from "@pkwn/store";
import { isNative } from "./agent-settings.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { checkFolder } from "./folders.ts";
import type { Equipment, Target } from "./options.ts";
import { roleNamed } from "./roles.ts";
import { checkFolderWithin, confineToFolder } from "./subagents/rights.ts";
import type { TurnParts } from "./turn-parts.ts";
import { ignoreFailure } from "./turn-writer.ts";

const NO_EQUIPMENT: Equipment = { system: "", tools: [] };
const AS_SUBAGENT =
  "Another agent gave you this task. It will see only your final message, so put all it needs there.";

export interface TurnBuilderOptions extends TurnParts {
  parent: Session | undefined;
  log: TurnLog;
  subagentTools(): readonly Tool[];
}

/** Builds the `Turn` that a driver is given: its system prompt, tools and settings. */
export class TurnBuilder {
  readonly #options: TurnBuilderOptions;
  #hostEquipment: Equipment | undefined;

  constructor(options: TurnBuilderOptions) {
    this.#options = options;
  }

  async build(target: Target, driver: Driver, stepsTaken: number): Promise<Turn> {
    const { session, turn, isTask, signal, log } = this.#options;
    const { id: sessionId, cwd, permission, effort, path, skills } = session;
    const model = target.model ?? driver.defaultModel;
    const { system, tools } = await this.#equip(driver, `${target.name}/${model}`);
    return {
      sessionId,
      turnId: turn.id,
      cwd,
      permission,
      model,
      effort,
      path,
      skills,
      isNative: isNative(session),
      system: paragraphs(system, this.#instructions()),
      stepsTaken,
      isLowPriority: isTask,
      longCommands: turn.options.longCommands,
      tools: tools.filter((tool) => permits(permission, tool.permission)),
      modelMode: turn.input?.modelMode,
      signal,
      log,
    };
  }

  /** The turn's first messages, with the host's reminder ahead of the user's own words. */
  async withPreface(messages: readonly Message[]): Promise<readonly Message[]> {
    const { host, session, turn, log } = this.#options;
    const isPrompt = turn.kind === "message" && messages.at(-1)?.role === "user";
    if (!isPrompt || session.lastSeq === 0 || !capabilitiesOf(session).usesHostLoop) {
      return messages;
    }
    // The preface is optional, and its failure must not keep the turn's start from being stored.
    const text = await host.preface?.(session, log.history()).catch(() => undefined);
    return text ? messages.toSpliced(-1, 0, { ...userMessage(text), isReminder: true }) : messages;
  }

  /** A resume uses the instructions of the turn that it continues. */
  #instructions(): string | undefined {
    const { host, turn } = this.#options;
    const { resumesTurnId: id } = turn.options;
    const asked = id === undefined ? turn : host.store.turns.get({ sessionId: turn.sessionId, id });
    return asked?.input?.instructions;
  }

  /**
   * The host's prompt and tools, adjusted for the session's role and for whether it is a subagent.
   */
  async #equip({ hasOwnTools }: Driver, model: string): Promise<Equipment> {
    const { session, parent, turn, subagentTools } = this.#options;
    if (turn.input?.modelMode || !capabilitiesOf(session).isStartedByHost) {
      return NO_EQUIPMENT;
    }
    checkFolder(session.cwd);
    if (parent) {
      checkFolderWithin(session.cwd, parent.cwd);
    }

    const given = hasOwnTools ? NO_EQUIPMENT : await this.#askHost();
    const tools = given.tools.map((tool) => tool.forModel?.(model) ?? tool);
    const persona = roleNamed(session.role)?.persona;
    const system = paragraphs(persona, given.system, parent && AS_SUBAGENT);
    if (parent) {
      return { system, tools: tools.map((tool) => confineToFolder(tool, parent.cwd)) };
    }
    return { system, tools: [...tools, ...(given.subagents ? subagentTools() : [])] };
  }

  /** Calls `host.equip` only once, however many backends the turn tries. */
  async #askHost(): Promise<Equipment> {
    const { host, session, signal, log } = this.#options;
    if (!this.#hostEquipment) {
      this.#hostEquipment = await host.equip(session, signal, {
        history: () => log.history(),
        emit: (event) => log.emit(event),
        saveContext: (context) => ignoreFailure(this.#saveContext(context)),
      });
      for (const notice of this.#hostEquipment.notices ?? []) {
        log.emit({ type: "notice", ...notice });
      }
    }
    return this.#hostEquipment;
  }

  #saveContext(context: StoredContext): Promise<void> {
    const { host, session } = this.#options;
    return host.journal.commit(session.id, () => {
      host.store.sessions.setContext(session.id, context);
      return [];
    });
  }
}

function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

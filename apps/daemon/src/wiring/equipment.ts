import { permits, type Session } from "@pkwn/protocol";
import { lazy } from "@pkwn/protocol/internal";
import type { Equipment, SessionsOptions, TurnAccess } from "@pkwn/sessions";
import type { SessionStore } from "@pkwn/store";
import type { McpEquipment } from "@pkwn/tools/mcp";
import { openSessionContext } from "./context.ts";
import type { CoreServices } from "./core-services.ts";
import { openMockAssets } from "./mock-assets.ts";
import { terminalTool } from "./terminal-tool.ts";
import { toolboxInputs } from "./toolbox.ts";
import { openWebFetch } from "./web-fetch.ts";

const NO_TURN: TurnAccess = { history: () => [], emit: () => {}, saveContext: () => {} };

/** Builds each turn's system prompt and tools. */
export function createEquip(
  core: CoreServices,
  store: SessionStore,
): Pick<SessionsOptions, "equip" | "preface"> {
  const loadLoop = lazy(() => import("@pkwn/agent-loop"));
  const context = core.reloader.lazy(
    () => toolboxInputs(core),
    () => openSessionContext(core, store),
  );
  const web = core.reloader.lazy(
    () => toolboxInputs(core),
    async () => ({ tools: [await openWebFetch(core)] }),
  );
  const terminals = lazy(() => ({ tools: [terminalTool(core.terminals)] }));

  async function coreEquipment(session: Session): Promise<Partial<Equipment>> {
    const { askUserTool } = await loadLoop();
    const { tools, setting, noticesFor } = await core.toolbox();
    const { gitReadTool } = await import("@pkwn/tools");
    // The other tiers have a shell.
    const gitRead = session.permission === "safe" ? [gitReadTool(setting)] : [];
    return {
      tools: [...tools, ...gitRead, askUserTool],
      notices: await noticesFor(session),
    };
  }

  async function mcpTools(
    session: Session,
    signal: AbortSignal,
  ): Promise<McpEquipment | undefined> {
    const configured = await (await core.mcp())?.equip(signal);
    const own = await core.sessionMcp.clientFor(session.id);
    return own ? own.equip(signal, configured) : configured;
  }

  async function equip(session: Session, signal: AbortSignal, turn = NO_TURN): Promise<Equipment> {
    const contextEquipment = context().then((each) => each.equip(session, turn));
    const makesAssets = session.mockAssetMode && permits(session.permission, "edit");
    const parts: (Partial<Equipment> | undefined)[] = await Promise.all([
      coreEquipment(session),
      contextEquipment,
      web(),
      core.store.tasks.idForSession(session.id) === undefined
        ? undefined
        : core.tasks().then((tasks) => ({ tools: tasks.toolsFor(session.id) })),
      makesAssets ? openMockAssets(core) : undefined,
      session.permission === "full" ? terminals() : undefined,
      mcpTools(session, signal),
    ]);
    return {
      system: parts.flatMap((part) => part?.system || []).join("\n\n"),
      tools: parts.flatMap((part) => part?.tools ?? []).map((await contextEquipment).watch),
      notices: parts.flatMap((part) => part?.notices ?? []),
      subagents: true,
    };
  }

  return { equip, preface: async (session, history) => (await context()).update(session, history) };
}

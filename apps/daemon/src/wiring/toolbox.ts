import { join } from "node:path";
import type { Supervisor } from "@pkwn/processes";
import type { SandboxReport, Session, Tool } from "@pkwn/protocol";
import { expandPath, lazy } from "@pkwn/protocol/internal";
import type { Equipment } from "@pkwn/sessions";
import type { BackgroundProcesses, Sandbox, ToolsOptions } from "@pkwn/tools";
import { privateFolders } from "../config/load.ts";
import { protectedPathsOf } from "../config/protected-paths.ts";
import type { Reloader } from "../config/reloader.ts";
import { DEFAULT_DOMAINS } from "../config/sandbox.ts";
import { taskRules } from "./repository.ts";
import type { ServicesOptions } from "./services-options.ts";

type Notices = NonNullable<Equipment["notices"]>;

const TURNED_OFF = { available: false, message: "sandbox.enabled is false." };

/** The file, search and shell tools that all sessions share. */
export interface Toolbox {
  tools: readonly Tool[];
  /**
   * Options for building other tools: an environment without pkwn's secrets, and the paths to hide.
   */
  setting: Omit<ToolsOptions, "sandbox">;
  /** Absent when the config turns it off. */
  sandbox?: Required<Sandbox>;
  sandboxStatus(): Promise<SandboxReport>;
  background: BackgroundProcesses;
  /** Tells a session, once, if its shell has no sandbox. */
  noticesFor(session: Session): Promise<Notices>;
  /** Ends a session's background processes and its sandbox. */
  endProcesses(sessionId: string): Promise<void>;
  /** Like `endProcesses`, and also deletes the session's temp folder and saved output. */
  forget(sessionId: string): Promise<void>;
}

/** The settings that a toolbox depends on. A change to any of them rebuilds it. */
export function toolboxInputs({ config, env }: ServicesOptions): unknown {
  const programs = [...Object.values(config.backends), ...Object.values(config.agents)];
  const programVariables = programs.flatMap((program) => Object.entries(program.env ?? {}));
  return [config.sandbox, config.terminals, privateFolders(config), programVariables, env];
}

/** After a reload, running turns and background processes stay in the sandbox that they began in. */
export function lazyToolbox(
  options: ServicesOptions,
  supervisor: Supervisor,
  reloader: Reloader,
): () => Promise<Toolbox> {
  const sandboxes: Required<Sandbox>[] = [];
  // Close rather than kill: closing cleans the git folders now, instead of at the next start.
  options.cleanup.add(() => Promise.all(sandboxes.map((sandbox) => sandbox.close())));
  const background = lazy(async () => {
    const { BackgroundProcesses } = await import("@pkwn/tools");
    const processes = new BackgroundProcesses({
      lastActiveAt: (sessionId) => lastActiveAt(options.store.sessions.get(sessionId)),
      onChange: (sessionId) => options.store.reportChange("session", sessionId),
    });
    options.cleanup.add(() => processes.close());
    return processes;
  });
  return reloader.lazy(
    () => toolboxInputs(options),
    async () => openToolbox(options, supervisor, await background(), sandboxes),
  );
}

/** The supervisor owns the sandbox's processes, so they end with the daemon, even after a crash. */
async function openToolbox(
  { config, env, store }: ServicesOptions,
  supervisor: Supervisor,
  background: BackgroundProcesses,
  sandboxes: Required<Sandbox>[],
): Promise<Toolbox> {
  const tools = await import("@pkwn/tools");
  const scratchDir = join(config.home, "sandbox");
  const protectedPaths = await protectedPathsOf(config, env);
  const common = { supervisor, env: tools.withoutSecrets(env), protectedPaths, scratchDir };

  const settings = config.sandbox;
  const sandbox = settings.enabled
    ? tools.createSandbox({
        ...settings,
        ...common,
        sessionRules: (sessionId) => taskRules(store, sessionId),
        // A skill's instructions have the agent run the skill's scripts.
        readablePaths: [join(config.home, "skills")],
        writablePaths: settings.writablePaths.map((path) => expandPath(path, env)),
        allowedDomains: settings.allowedDomains.flatMap((domain) =>
          domain === DEFAULT_DOMAINS ? tools.DEFAULT_ALLOWED_DOMAINS : domain,
        ),
      })
    : undefined;
  if (sandbox) {
    sandboxes.push(sandbox);
  }
  const notifiedSessions = new Set<string>();

  async function endProcesses(sessionId: string): Promise<void> {
    await background.endSession(sessionId);
    await Promise.all(sandboxes.map((each) => each.endSession(sessionId)));
  }

  return {
    tools: tools.createTools({ ...common, sandbox, background }),
    setting: common,
    sandbox,
    sandboxStatus: async () => sandbox?.status() ?? TURNED_OFF,
    background,
    endProcesses,
    async forget(sessionId): Promise<void> {
      await endProcesses(sessionId);
      await tools.removeSessionFolders(scratchDir, sessionId);
    },
    async noticesFor({ id, permission }): Promise<Notices> {
      const status =
        permission === "edit" && !notifiedSessions.has(id) ? await sandbox?.status() : undefined;
      if (!status || status.available) {
        return [];
      }
      notifiedSessions.add(id);
      return [{ code: "sandbox_unavailable", message: status.message }];
    },
  };
}

function lastActiveAt(session: Session | undefined): number {
  const hasTurn = session?.status === "running" || session?.status === "waiting";
  return hasTurn ? Date.now() : Date.parse(session?.updatedAt ?? "") || 0;
}

import { join } from "node:path";
import type { Supervisor } from "@pkwn/processes";
import type { Session, Tool } from "@pkwn/protocol";
import { expandPath } from "@pkwn/protocol/internal";
import type { Equipment } from "@pkwn/sessions";
import type { ToolsOptions } from "@pkwn/tools";
import { protectedPathsOf } from "../config/protected-paths.ts";
import { DEFAULT_DOMAINS } from "../config/sandbox.ts";
import type { ServicesOptions } from "./services.ts";

type Notices = NonNullable<Equipment["notices"]>;

/** The file, search and shell tools that all sessions share. */
export interface Toolbox {
  tools: readonly Tool[];
  /** What other tools are made with: an environment with no secret of pkwn's, and what to hide. */
  setting: Omit<ToolsOptions, "sandbox">;
  /** Tells a session, once, if its shell has no sandbox. */
  noticesFor(session: Session): Promise<Notices>;
}

/** The sandbox's processes are the supervisor's, and so end with the daemon however that ends. */
export async function openToolbox(
  { config, env }: ServicesOptions,
  supervisor: Supervisor,
): Promise<Toolbox> {
  const { createSandbox, createTools, DEFAULT_ALLOWED_DOMAINS, withoutSecrets } = await import(
    "@pkwn/tools"
  );
  const settings = config.sandbox;
  const expand = (path: string): string => expandPath(path, env);
  const protectedPaths = await protectedPathsOf(config, env);
  const common = { supervisor, env: withoutSecrets(env), protectedPaths };

  if (!settings.enabled) {
    return { tools: createTools(common), setting: common, noticesFor: async () => [] };
  }
  const sandbox = createSandbox({
    ...settings,
    ...common,
    scratchDir: join(config.home, "sandbox"),
    // A skill's instructions have the agent run the skill's scripts.
    readablePaths: [join(config.home, "skills")],
    writablePaths: settings.writablePaths.map(expand),
    allowedDomains: settings.allowedDomains.flatMap((domain) =>
      domain === DEFAULT_DOMAINS ? DEFAULT_ALLOWED_DOMAINS : domain,
    ),
  });
  const told = new Set<string>();

  return {
    tools: createTools({ ...common, sandbox }),
    setting: common,
    async noticesFor({ id, permission }): Promise<Notices> {
      const status = permission === "edit" && !told.has(id) ? await sandbox.status() : undefined;
      if (!status || status.available) {
        return [];
      }
      told.add(id);
      return [{ code: "sandbox_unavailable", message: status.message }];
    },
  };
}

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isWithin } from "@pkwn/protocol";
import { realPathOf } from "@pkwn/protocol/internal";
import { withoutLikelySecrets } from "../environment.ts";
import { DEFAULT_ALLOWED_DOMAINS } from "./default-domains.ts";
import { ownGitFolder } from "./git-folders.ts";
import { guardGit } from "./git-guard.ts";
import { innerScript } from "./inner-script.ts";
import { mountCheck } from "./mount-check.ts";
import { projectFolder } from "./project-folder.ts";
import { type RuntimeProcess, startRuntime } from "./runtime-process.ts";
import type { ConfinedCommand, SandboxOptions } from "./sandbox.ts";
import { cacheVariables, openScratch, pruneScratch } from "./scratch.ts";
import { shareRuntime } from "./shared-runtime.ts";

export interface Confiner {
  confine(command: string, cwd: string): Promise<ConfinedCommand>;
  close(): Promise<void>;
}

/** Decides what each command may touch, and has the runtime enforce it. */
export function createConfiner(options: SandboxOptions): Confiner {
  const { supervisor, allowedDomains = DEFAULT_ALLOWED_DOMAINS, allowedPorts = [] } = options;
  const real = (path: string): string => realPathOf(resolve(path));
  const env = withoutLikelySecrets(options.env, options.allowedEnv ?? []);
  const scratchDir = real(options.scratchDir);
  // Followed once: a command could later put a link at one of these, to gain what that leads to.
  const writablePaths = (options.writablePaths ?? []).map(real);

  const runtime = shareRuntime(async (): Promise<RuntimeProcess> => {
    const emptyDir = join(scratchDir, "empty");
    await mkdir(emptyDir, { recursive: true, mode: 0o700 });
    pruneScratch(scratchDir).catch(() => {});
    const localPorts = allowedPorts.map((port) => `localhost:${port}`);
    return startRuntime({
      supervisor,
      env,
      emptyDir,
      allowedDomains: [...allowedDomains, ...localPorts],
    });
  });

  async function confine(command: string, cwd: string): Promise<ConfinedCommand> {
    const hidden = [...options.protectedPaths.map(real), scratchDir];
    const project = projectFolder(cwd, hidden);
    const isOpen = (path: string): boolean => !hidden.some((root) => isWithin(root, path));

    const others = [ownGitFolder(project) ?? [], writablePaths]
      .flat()
      .filter((path) => isOpen(path) && real(path) === path && existsSync(path));
    const shared = [project, ...others];
    const mounts = mountCheck(shared);
    const readable = (options.readablePaths ?? []).map(real).filter(existsSync);
    const scratch = await openScratch(scratchDir, project);
    const inner = innerScript(command, scratch.tmp, allowedPorts);
    const git = await guardGit(project, shared);
    const lease = await runtime
      .wrap(`${mounts}\n${inner.script}`, {
        writable: [...shared, scratch.tmp, scratch.cache],
        readOnly: git.readOnly,
        hidden,
        readable,
      })
      .catch((error: unknown) => {
        git.release();
        throw error;
      });

    return {
      argv: ["bash", "-c", lease.script],
      env: { ...env, ...cacheVariables(scratch.cache, env, writablePaths), ...inner.env },
      bannedPaths: git.bannedPaths,
      release(): void {
        git.release();
        lease.release();
      },
    };
  }

  return { confine, close: runtime.stop };
}

import { buffer, text } from "node:stream/consumers";
import type { Supervisor } from "@pkwn/processes";
import { type Environment, PkwnError } from "@pkwn/protocol";

const TIMEOUT_MS = 10 * 60_000;

/** Git runs outside the sandbox here, on files an agent wrote, so none of them may be a hook. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "submodule.recurse=false",
  "user.name=pkwn",
  "user.email=pkwn@localhost",
].flatMap((setting) => ["-c", setting]);

export interface GitOptions {
  supervisor: Supervisor;
  /** Git's environment. Leave secrets out of it. */
  env(): Promise<Environment>;
}

/** Git, in one folder. */
export class Git {
  readonly #cwd: string;
  readonly #options: GitOptions;

  constructor(cwd: string, options: GitOptions) {
    this.#cwd = cwd;
    this.#options = options;
  }

  /** Gives the output, without its last line break. */
  async run(...args: string[]): Promise<string> {
    return (await this.pipe(args)).toString().replace(/\n$/, "");
  }

  async pipe(args: readonly string[], input?: Buffer): Promise<Buffer> {
    // Left by a git hook that started the daemon, these would lead to another repository.
    const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = await this.#options.env();
    const git = await this.#options.supervisor.spawn("git", [...SETTINGS, ...args], {
      cwd: this.#cwd,
      env,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    git.stdin.end(input);
    const [{ code }, output, complaint] = await Promise.all([
      git.exited,
      buffer(git.stdout),
      text(git.stderr),
    ]);
    if (code !== 0) {
      const cause = complaint.trim().split("\n")[0] || "it was stopped";
      throw new PkwnError("git_failed", `git ${args[0]} failed in ${this.#cwd}: ${cause}`);
    }
    return output;
  }
}

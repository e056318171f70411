import { ConflictError, messageOf } from "@pkwn/protocol";
import { oneLine } from "@pkwn/protocol/internal";
import { type CommandResult, runProgram } from "./commands.ts";
import type { Repository } from "./repository.ts";

const GH_TIMEOUT_MS = 120_000;
const PULL_REQUEST_URL = /https?:\/\/\S+\/pull\/\d+/;

export interface PullRequest {
  commit: string;
  branch: string;
  target: string;
  title: string;
  body: string;
  /** What pkwn last pushed to the branch. It overwrites nothing else. */
  pushedCommit?: string;
  onPushed(): void;
}

function failed(reason: string): ConflictError {
  return new ConflictError("pr_failed", `No pull request was opened. ${reason}`);
}

async function remoteOf(repository: Repository, target: string): Promise<string> {
  const config = await repository.config();
  const remote =
    config.get(`branch.${target}.pushremote`) ??
    config.get("remote.pushdefault") ??
    config.get(`branch.${target}.remote`) ??
    "origin";
  if (!config.has(`remote.${remote}.url`)) {
    throw failed(`The repository has no remote "${remote}". Add it with \`git remote add\`.`);
  }
  return remote;
}

async function gh(repository: Repository, args: string[], input?: string): Promise<CommandResult> {
  const { supervisor, env } = repository.options;
  return runProgram(supervisor, ["gh", ...args], {
    cwd: repository.place.root,
    env: { ...(await env()), GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" },
    timeoutMs: GH_TIMEOUT_MS,
    input,
  }).catch((error: unknown) => {
    throw failed(messageOf(error));
  });
}

/** Pushes the commit and returns the pull request's address. A repeat updates the open one. */
export async function openPullRequest(
  repository: Repository,
  { commit, branch, target, title, body, pushedCommit = "", onPushed }: PullRequest,
): Promise<string> {
  const remote = await remoteOf(repository, target);
  // Without gh, nothing is pushed.
  await gh(repository, ["--version"]);
  const ref = `refs/heads/${branch}`;
  const pushed = await repository.checkout.attempt([
    ...["push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"],
    ...[`--force-with-lease=${ref}:${pushedCommit}`, "--", remote, `${commit}:${ref}`],
  ]);
  if (pushed.code !== 0) {
    throw failed(`The push to ${remote} failed: ${oneLine(pushed.stderr).slice(0, 500)}`);
  }
  onPushed();

  const text = [`--title=${title}`, "--body-file=-"];
  const args = ["pr", "create", `--head=${branch}`, `--base=${target}`, ...text];
  const { exitCode, output } = await gh(repository, args, body);
  // If the branch has one already, gh fails and names it.
  const url = PULL_REQUEST_URL.exec(output)?.[0];
  const result =
    url && exitCode !== 0
      ? await gh(repository, ["pr", "edit", url, ...text], body)
      : { exitCode, output };
  if (!url || result.exitCode !== 0) {
    throw failed(`The branch is pushed, but gh said: ${oneLine(result.output).slice(0, 500)}`);
  }
  return url;
}

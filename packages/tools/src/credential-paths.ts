import { join } from "node:path";
import type { Environment } from "@pkwn/protocol";

const IN_HOME = [
  ".ssh",
  ".gnupg",
  ".netrc",
  ".git-credentials",
  ".aws",
  ".azure",
  ".kube",
  ".docker/config.json",
  ".config/gcloud",
  ".local/share/keyrings",
  "Library/Keychains",
  ".aider.conf.yml",
  ".augment",
  ".claude.json",
  ".gemini",
  ".openhands",
  ".pi/agent/auth.json",
  ".qwen",
];
const IN_CONFIG = ["gh", "git/credentials", "github-copilot", "cursor", "goose"];
const IN_DATA = ["amp", "opencode/auth.json"];
// Only files: the rest of these two folders holds skills and worktrees that sessions may need.
const IN_CLAUDE = [".credentials.json", ".claude.json", "settings.json", "backups"];
const IN_CODEX = ["auth.json", ".credentials.json", "config.toml"];

/** Where the user's SSH keys, cloud logins and other agents' logins usually are. */
export function credentialPaths(home: string, env: Environment): string[] {
  function inside(usual: string, moved: string | undefined, names: string[]): string[] {
    const folders = [join(home, usual), ...(moved ? [moved] : [])];
    return folders.flatMap((folder) => names.map((name) => join(folder, name)));
  }
  return [
    ...inside(".", undefined, IN_HOME),
    ...inside(".config", env.XDG_CONFIG_HOME, IN_CONFIG),
    ...inside(".local/share", env.XDG_DATA_HOME, IN_DATA),
    ...inside(".claude", env.CLAUDE_CONFIG_DIR, IN_CLAUDE),
    ...inside(".codex", env.CODEX_HOME, IN_CODEX),
  ];
}

import type { Environment } from "@pkwn/protocol";
import type { Command } from "./commands/command.ts";
import type { Clients, Conversation } from "./conversation.ts";
import type { LastUsed } from "./last-used.ts";
import type { Store } from "./store.ts";
import type { Terminal } from "./terminal/terminal.tsx";

/** What commands and dialogs work with. */
export interface App extends Clients {
  store: Store;
  conversation: Conversation;
  terminal: Terminal;
  lastUsed: LastUsed;
  commands: readonly Command[];
  env: Environment;
  /** The `PATH` to find agents' CLIs in, if the daemon is on this machine. */
  path: string | undefined;
  /** Where the user stands, on this machine. */
  folder: string;
  /** The program and arguments that run `pkwn` on the daemon's machine. Absent if that is another. */
  localCommand: readonly string[] | undefined;
}

/** Where the paths that the user types begin. */
export function typingFolder({ localCommand, store, folder }: App): string {
  return localCommand ? store.state.settings.cwd : folder;
}

import { dirname, relative, resolve } from "node:path";
import {
  isWithin,
  type Message,
  type Tool,
  type ToolAction,
  type ToolOutput,
} from "@pkwn/protocol";
import { foldersDownTo, realPathOf } from "@pkwn/protocol/internal";

const FILE_TOOLS = new Set(["read_file", "write_file", "edit_file", "apply_patch"]);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const HEADING = /^\[pkwn\] What follows holds for the files in (.+):$/gm;

export interface OtherFoldersOptions {
  cwd: string;
  history(): readonly Message[];
  /** A folder's own instructions and skills, or an empty string. */
  describe(folder: string): Promise<string>;
}

/**
 * Adds a folder's instructions and skills to the result of the first call that touches a file
 * there. The history records which folders were described, so a folder is described again after a
 * compaction or an undo, but not after a restart.
 */
export class OtherFolders {
  readonly #options: OtherFoldersOptions;
  /** From the root down to `cwd`. The system prompt covers these. */
  readonly #ownFolders: string[];
  readonly #visited = new Set<string>();
  #firstMessage: Message | undefined;

  constructor(options: OtherFoldersOptions) {
    this.#options = options;
    this.#ownFolders = foldersDownTo(options.cwd);
  }

  /** The folders that are already described in the history. */
  described(): string[] {
    return this.#options
      .history()
      .filter((message) => message.role === "tool")
      .filter(({ name }) => FILE_TOOLS.has(name))
      .flatMap(({ output }) => [...output.matchAll(HEADING)])
      .map(([, folder = ""]) => resolve(this.#options.cwd, folder))
      .filter((folder) => isWithin(this.#root, folder));
  }

  /**
   * Wraps a file tool so that its results describe new folders. Other tools are returned unchanged.
   */
  watch(tool: Tool): Tool {
    if (!FILE_TOOLS.has(tool.name)) {
      return tool;
    }
    return {
      ...tool,
      forModel: (model) => this.watch(tool.forModel?.(model) ?? tool),
      prepare: async (input, context): Promise<ToolAction> => {
        const action = await tool.prepare(input, context);
        return {
          ...action,
          run: async (answer) => this.#addTo(await action.run(answer), pathsIn(input)),
        };
      },
    };
  }

  get #root(): string {
    return this.#ownFolders[0] ?? this.#options.cwd;
  }

  async #addTo(result: ToolOutput, paths: readonly string[]): Promise<ToolOutput> {
    const { cwd, describe } = this.#options;
    const parts = [result.output];
    for (const folder of result.isError ? [] : this.#takeNewFolders(paths)) {
      const text = await describe(folder);
      if (text !== "") {
        const name = `${relative(cwd, folder)}/`;
        parts.push(`[pkwn] What follows holds for the files in ${name}:`, text);
      }
    }
    return { ...result, output: parts.join("\n\n") };
  }

  #takeNewFolders(paths: readonly string[]): string[] {
    const [firstMessage] = this.#options.history();
    // The first message differs at the turn's first call, and after a compaction.
    if (firstMessage !== this.#firstMessage) {
      this.#firstMessage = firstMessage;
      this.#visited.clear();
      for (const folder of [...this.#ownFolders, ...this.described()]) {
        this.#visited.add(folder);
      }
    }
    const folders = new Set(paths.flatMap((path) => this.#foldersAbove(path)));
    const fresh = [...folders.difference(this.#visited)];
    for (const folder of fresh) {
      this.#visited.add(folder);
    }
    return fresh;
  }

  /**
   * Skips `node_modules`: a dependency's instructions are untrusted, and meant for its own
   * developers.
   */
  #foldersAbove(path: string): string[] {
    const folder = dirname(realPathOf(resolve(this.#options.cwd, path)));
    const folders = isWithin(this.#root, folder) ? foldersDownTo(folder, this.#root) : [];
    return folders.filter(
      (each) => !each.slice(this.#root.length).split("/").includes("node_modules"),
    );
  }
}

function pathsIn(input: unknown): string[] {
  const { path, ...others } = input as Record<string, unknown>;
  if (typeof path === "string") {
    return [path];
  }
  const patch = Object.values(others).join("\n");
  return [...patch.matchAll(PATCHED_FILE)].map(([, file = ""]) => file.trim());
}

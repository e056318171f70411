import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE } from "../patience.ts";

type Run = (args: readonly string[], input?: string) => string;
type Expected = string | RegExp | ((screen: string) => boolean);

const POLL_MS = 50;

/** One program's terminal. */
export class Pane {
  /** As tmux names it, such as `%0`. */
  readonly id: string;
  readonly #run: Run;

  constructor(run: Run, id: string) {
    this.#run = run;
    this.id = id;
  }

  /** What is visible now. */
  screen({ colours = false } = {}): string {
    return this.#run(["capture-pane", "-p", "-t", this.id, ...(colours ? ["-e"] : [])]);
  }

  /** Resolves with the first screen that shows `expected`, or fails with the last one. */
  async waitFor(expected: Expected): Promise<string> {
    const deadline = Date.now() + PATIENCE.timeout;
    for (;;) {
      const screen = this.screen();
      if (shows(screen, expected)) {
        return screen;
      }
      if (Date.now() > deadline) {
        throw new Error(`The pane never showed ${expected}. It shows:\n${screen}`);
      }
      await sleep(POLL_MS);
    }
  }

  /** Sends text as if typed. */
  type(text: string): void {
    this.#send(text, []);
  }

  /** Sends text as a terminal's paste, bracketed if the program asked for that. */
  paste(text: string): void {
    this.#send(text, ["-p"]);
  }

  /** Takes tmux's names: `Enter`, `Escape`, `Up`, `PPage`, `C-d`, `M-b`. */
  press(...keys: string[]): void {
    this.#run(["send-keys", "-t", this.id, ...keys]);
  }

  resize(columns: number, rows: number): void {
    this.#run(["resize-window", "-t", this.id, "-x", String(columns), "-y", String(rows)]);
  }

  /** A variable of tmux's formats, such as `pane_pid`, `pane_dead` or `alternate_on`. */
  variable(name: string): string {
    return this.#run(["display-message", "-p", "-t", this.id, `#{${name}}`]).trim();
  }

  /** Through a buffer, as `send-keys` has a size limit and takes a last `;` for its own. */
  #send(text: string, flags: readonly string[]): void {
    this.#run(["load-buffer", "-", ";", "paste-buffer", "-d", "-t", this.id, ...flags], text);
  }
}

function shows(screen: string, expected: Expected): boolean {
  if (typeof expected === "function") {
    return expected(screen);
  }
  return typeof expected === "string" ? screen.includes(expected) : expected.test(screen);
}

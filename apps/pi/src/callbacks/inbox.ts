import { hash, randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { messageOf, PkwnError } from "@pkwn/protocol";
import { replacePrivateFile } from "@pkwn/protocol/internal";
import { z } from "zod";

const MAX_WAITING = 100;
const IDS_REMEMBERED = 1000;
const INBOXES_KEPT = 100;
const INBOX_NAME = /^[0-9a-f]{16}\.json$/;

const Callback = z.object({
  id: z.string(),
  /** Names the entry that was added to the branch that asked. */
  tag: z.string(),
  text: z.string(),
  startsTurn: z.boolean(),
});
export type Callback = z.infer<typeof Callback>;

const State = z.object({
  token: z.string(),
  waiting: z.array(Callback),
  seen: z.array(z.string()),
});
type State = z.infer<typeof State>;

/** One Pi session's callbacks, from their arrival until they are in its conversation. */
export class Inbox {
  readonly socketPath: string;
  readonly #folder: string;
  readonly #path: string;

  constructor(folder: string, sessionId: string) {
    const stem = join(folder, hash("sha256", sessionId).slice(0, 16));
    this.#folder = folder;
    this.#path = `${stem}.json`;
    this.socketPath = `${stem}.sock`;
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  get token(): string {
    return this.#read().token;
  }

  get waiting(): Callback[] {
    return this.#read().waiting;
  }

  /** Makes room by forgetting the sessions that have been silent for longest. */
  create(): void {
    mkdirSync(this.#folder, { recursive: true });
    chmodSync(this.#folder, 0o700);
    const others = readdirSync(this.#folder)
      .filter((name) => INBOX_NAME.test(name))
      .map((name) => join(this.#folder, name))
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    for (const path of others.slice(INBOXES_KEPT - 1)) {
      rmSync(path, { force: true });
      rmSync(path.replace(/json$/, "sock"), { force: true });
    }
    this.#write({ token: randomBytes(32).toString("base64url"), waiting: [], seen: [] });
  }

  /** It is on the disk when this returns. A repeat is dropped. */
  add(callback: Callback): void {
    const { token, waiting, seen } = this.#read();
    if (!seen.includes(callback.id)) {
      this.#write({
        token,
        waiting: [...waiting, callback].slice(-MAX_WAITING),
        seen: [...seen, callback.id].slice(-IDS_REMEMBERED),
      });
    }
  }

  remove(id: string): void {
    const state = this.#read();
    this.#write({ ...state, waiting: state.waiting.filter((callback) => callback.id !== id) });
  }

  #read(): State {
    try {
      return State.parse(JSON.parse(readFileSync(this.#path, "utf8")));
    } catch (cause) {
      const message = `Cannot read the callbacks in ${this.#path} (${messageOf(cause)}). Delete it and reload Pi.`;
      throw new PkwnError("inbox_unreadable", message, { cause });
    }
  }

  #write(state: State): void {
    replacePrivateFile(this.#path, JSON.stringify(state));
  }
}

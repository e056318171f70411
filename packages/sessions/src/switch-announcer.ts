import type { BackendSwitched, ErrorInfo } from "@pkwn/protocol";
import type { Target } from "./options.ts";
import { labelOf, mainTarget, modelOf } from "./targets.ts";
import type { TurnParts } from "./turn-parts.ts";

/** Tells clients when a turn moves to another target. */
export class SwitchAnnouncer {
  readonly #parts: TurnParts;
  /** The target that clients were last told is in use. */
  #announced: Target;
  #pending: { target: Target; event: BackendSwitched } | undefined;

  constructor(parts: TurnParts) {
    this.#parts = parts;
    this.#announced = mainTarget(parts.session);
  }

  /** Does nothing if clients already know that `target` is in use. */
  async prepare(target: Target, whyLeft: (left: Target) => ErrorInfo): Promise<void> {
    const { drivers } = this.#parts.host;
    const left = this.#announced;
    if (labelOf(target) === labelOf(left)) {
      return;
    }
    const event: BackendSwitched = {
      type: "backend_switched",
      from: labelOf({ ...left, model: await modelOf(left, drivers) }),
      to: labelOf({ ...target, model: await modelOf(target, drivers) }),
      error: whyLeft(left),
    };
    this.#pending = { target, event };
  }

  announcePending(): void {
    if (this.#pending) {
      this.#announced = this.#pending.target;
      this.#parts.writer.emit(this.#pending.event);
      this.#pending = undefined;
    }
  }

  dropPending(): void {
    this.#pending = undefined;
  }
}

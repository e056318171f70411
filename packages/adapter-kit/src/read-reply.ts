import { type Delta, describeIssues } from "@pkwn/protocol";
import { ZodError } from "zod";
import { type EventHandlers, eventReader } from "./event-reader.ts";
import { DiagnosedError } from "./failures.ts";
import type { HttpCall } from "./http-call.ts";
import { wholeCharacterDeltas } from "./reply.ts";
import { StopWatcher } from "./stop-sequences.ts";
import { StreamProgress } from "./stream-progress.ts";
import { send } from "./transport.ts";
import type { DraftReply, ReplyReader, WireFormat } from "./wire-format.ts";

/** An image's base64 length says nothing about its tokens. */
const BASE64_RUN = /[A-Za-z0-9+/]{1000}/g;

export interface ReadOptions {
  onDelta?: (delta: Delta) => void;
  /** The stop sequences that were not sent to the vendor. */
  stopSequences?: readonly string[];
}

/** Makes the call, and assembles the reply from its stream. */
export async function readReply(
  call: HttpCall,
  format: WireFormat,
  { onDelta = (): void => {}, stopSequences }: ReadOptions,
): Promise<DraftReply> {
  const deltas = wholeCharacterDeltas(onDelta);
  const draft = stopSequences
    ? await readUntilStop(call, format, new StopWatcher(stopSequences, deltas.emit))
    : await readWhole(call, format.createReader(deltas.emit));
  deltas.flush();
  return draft;
}

async function readUntilStop(
  call: HttpCall,
  format: WireFormat,
  watcher: StopWatcher,
): Promise<DraftReply> {
  const reader = format.createReader(watcher.feed);
  const hangUp = new AbortController();
  const signal = call.signal ? AbortSignal.any([call.signal, hangUp.signal]) : hangUp.signal;
  const draft = await readWhole(
    { ...call, signal },
    {
      read: (event) => reader.read(event) || watcher.matched !== undefined,
      readUnstreamed: (answer) => reader.readUnstreamed?.(answer),
      finish: (sawDone) =>
        watcher.matched === undefined
          ? reader.finish(sawDone)
          : watcher.cutReply(String(call.body ?? "").replaceAll(BASE64_RUN, "")),
    },
  );
  if (watcher.matched === undefined) {
    watcher.flush();
  } else {
    hangUp.abort();
  }
  return draft;
}

async function readWhole(call: HttpCall, reader: ReplyReader): Promise<DraftReply> {
  const progress = new StreamProgress(call.stallTimeoutMs);
  let sawDone = false;
  const handlers: EventHandlers = {
    onEvent(event): boolean {
      progress.feed(event);
      return reader.read(event);
    },
    onDone(): void {
      sawDone = true;
    },
    onUnstreamed: (answer) => reader.readUnstreamed?.(answer),
  };
  const events = eventReader(handlers, call.signal);
  try {
    await send(call, { read: (bytes) => events.read(bytes) || progress.check(), end: events.end });
  } catch (error) {
    if (error instanceof ZodError) {
      const detail = `an event made no sense (${describeIssues(error)})`;
      throw new DiagnosedError("connection_failed", detail, true);
    }
    throw error;
  }
  const draft = reader.finish(sawDone);
  if (!draft) {
    // With no event at all, what answered may be some other web server.
    const detail = "the stream ended before the reply did";
    throw new DiagnosedError("connection_failed", detail, progress.hasBegun);
  }
  return draft;
}

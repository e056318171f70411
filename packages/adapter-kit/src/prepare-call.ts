import type { ModelInfo, ModelRequest, Origin, Sampling } from "@pkwn/protocol";
import { isBlank } from "./clean-message.ts";
import { askForJsonObject } from "./json-object.ts";
import { repairHistory } from "./repair.ts";
import { type EncodedBody, encodeBody } from "./request-body.ts";
import { pickSampling, prepareTools } from "./settings.ts";
import type { PreparedRequest, WireFormat } from "./wire-format.ts";
import { applyWorkarounds, type Workaround } from "./workarounds.ts";

export interface CallTarget extends Pick<Origin, "backend" | "route"> {
  format: WireFormat;
  model: ModelInfo;
  account?: string;
  expectsPauses: boolean;
}

/** A request in the vendor's wire format, and what is needed to read its reply. */
export interface PreparedCall extends EncodedBody {
  path: string;
  /** Builds the body that asks the vendor to continue a reply that it broke off. */
  continuedBody(continuationToken: string): Buffer;
  /** The stop sequences that pkwn must enforce itself. */
  stopSequences?: string[];
  /** Whether JSON was requested only in the prompt, so that the answer must be checked. */
  checksJson: boolean;
  prefix: string;
  callIds: Set<string>;
}

export function prepareCall(
  request: ModelRequest,
  target: CallTarget,
  workarounds: readonly Workaround[],
): PreparedCall {
  const { format, model, backend, route, account } = target;
  const expectsPauses = target.expectsPauses && !isDropped("hourCache", workarounds);
  const checksJson = needsJsonPrompt(request, format);
  const asked = checksJson ? askForJsonObject(request) : request;
  const settings = prepareSettings(asked, target, workarounds);
  const history = format.fitHistory?.(request.messages, model) ?? request.messages;
  const { messages, prefix, callIds } = repairHistory(history, {
    backend,
    route,
    model: model.id,
    account,
    system: settings.system,
    tools: settings.tools,
    keepsStaleState: format.wantsStaleState && !isDropped("staleState", workarounds),
  });

  function build(continuationToken?: string): EncodedBody & { path: string } {
    const built = format.buildRequest({ ...settings, messages, expectsPauses, continuationToken });
    const body = applyWorkarounds(built.body, workarounds);
    return { path: built.path, ...encodeBody(body, request.messages[0]) };
  }

  return {
    ...build(),
    continuedBody: (continuationToken) => build(continuationToken).body,
    stopSequences: settings.stopSequences ? undefined : stopSequencesOf(request),
    checksJson,
    prefix,
    callIds,
  };
}

export function acceptedSampling(
  format: WireFormat,
  model: string,
  workarounds: readonly Workaround[],
): (keyof Sampling)[] {
  return format.acceptedSampling(model).filter((name) => !isDropped(name, workarounds));
}

function needsJsonPrompt({ jsonOutput }: ModelRequest, format: WireFormat): boolean {
  if (!jsonOutput) {
    return false;
  }
  return jsonOutput.schema
    ? format.enforcesSchema?.(jsonOutput.schema) === false
    : Boolean(format.needsJsonSchema);
}

function prepareSettings(
  request: ModelRequest,
  { format, model }: CallTarget,
  workarounds: readonly Workaround[],
): PreparedRequest {
  const { system, sampling = {} } = request;
  const stopSequences = stopSequencesOf(request);
  const takesStopSequences =
    stopSequences &&
    format.takesStopSequences(stopSequences) &&
    !isDropped("stopSequences", workarounds);
  return {
    ...request,
    ...prepareTools(request),
    model,
    system: system === undefined || isBlank(system) ? undefined : system,
    stopSequences: takesStopSequences ? stopSequences : undefined,
    sampling: pickSampling(sampling, acceptedSampling(format, model.id, workarounds)),
  };
}

function stopSequencesOf({ stopSequences = [] }: ModelRequest): string[] | undefined {
  const sequences = stopSequences.filter((sequence) => sequence !== "");
  return sequences.length > 0 ? sequences : undefined;
}

function isDropped(what: Workaround["drops"], workarounds: readonly Workaround[]): boolean {
  return workarounds.some(({ drops }) => drops === what);
}

import {
  type Adapter,
  type CompleteOptions,
  type Delta,
  type Image,
  type ImageRequest,
  ModelError,
  type ModelList,
  type ModelReply,
  type ModelRequest,
  type Route,
  systemClock,
} from "@pkwn/protocol";
import { CachePauses } from "./cache-pauses.ts";
import { readContinued } from "./continuation.ts";
import { DiagnosedError, toModelError, VendorError } from "./failures.ts";
import type { HttpCall } from "./http-call.ts";
import { wellFormedJson } from "./json.ts";
import { readJsonObject } from "./json-object.ts";
import { ModelDirectory } from "./model-directory.ts";
import { type ConnectionOptions, type Credentials, checkHeaders, urlsUnder } from "./options.ts";
import { acceptedSampling, type PreparedCall, prepareCall } from "./prepare-call.ts";
import { readReply } from "./read-reply.ts";
import { toReply } from "./reply.ts";
import { refusedSampling, refuseNewDocument } from "./settings.ts";
import { fetchJson } from "./transport.ts";
import { VERSION } from "./version.ts";
import type { DraftReply, ImageFormat, WireFormat } from "./wire-format.ts";
import { LearnedWorkarounds } from "./workarounds.ts";

/** A reasoning model can think for minutes without a word. */
const DEFAULT_STALL_TIMEOUT_MS = 300_000;
const LISTING_TIMEOUT_MS = 10_000;
/** Limits look-ups, so that an unlisted model does not cost an extra request on every turn. */
const LOOK_UP_PAUSE_MS = 60_000;

export interface AdapterDefinition extends ConnectionOptions {
  backend: string;
  route: Route;
  format: WireFormat;
  images?: ImageFormat;
  credentials: Credentials;
  /** Tells accounts apart, as a vendor refuses another's signatures. Only a digest is kept. */
  account?: string;
  /** Returns new credentials for one retry after a 401. */
  replaceCredentials?(
    refused: Record<string, string>,
    signal?: AbortSignal,
  ): ReturnType<Credentials>;
  onHeaders?: HttpCall["onHeaders"];
  baseUrl: string;
  defaultModel: string;
}

/** Builds an adapter from a wire format, a credential and a host. */
export function createAdapter(definition: AdapterDefinition): Adapter {
  const { backend, route, format, images, defaultModel, clock = systemClock } = definition;
  const urlOf = urlsUnder(definition.baseUrl, backend);
  const ownHeaders = checkHeaders(definition.headers ?? {}, backend);
  const directory = new ModelDirectory(format, definition.catalog ?? []);
  const nextLookUpMs = new Map<string, number>();
  const workarounds = new LearnedWorkarounds(format.workarounds ?? []);
  const pauses = new CachePauses(clock);

  async function complete(
    request: ModelRequest,
    options: CompleteOptions = {},
  ): Promise<ModelReply> {
    options.signal?.throwIfAborted();
    if (!format.takesDocuments) {
      refuseNewDocument(`The backend ${backend}`, request.messages);
    }
    const model = directory.describe(request.model ?? defaultModel);
    const { expectsPauses, answered } = pauses.begin(request);
    const target = { backend, route, format, model, account: definition.account, expectsPauses };

    let hasStreamed = false;
    function onDelta(delta: Delta): void {
      hasStreamed = true;
      options.onDelta?.(delta);
    }
    const { call, draft } = await workarounds.send(
      model.id,
      (chosen) => prepareCall(request, target, chosen),
      (prepared) => readDraft(prepared, { ...options, onDelta }),
      () => hasStreamed,
    );
    answered();
    call.release();
    const origin = { backend, route, model: model.id, prefix: call.prefix };
    return toReply(draft, { request, origin, callIds: call.callIds });
  }

  function readDraft(prepared: PreparedCall, options: CompleteOptions): Promise<DraftReply> {
    const { path, stopSequences, checksJson } = prepared;
    const { signal } = options;

    function read(onDelta: CompleteOptions["onDelta"]): Promise<DraftReply> {
      return readContinued((token) =>
        withCredentials(signal, async (credentials) => {
          const body = token ? prepared.continuedBody(token) : prepared.body;
          const call = httpCall(path, credentials, signal, body);
          try {
            return await readReply(call, format, { onDelta, stopSequences });
          } catch (error) {
            signal?.throwIfAborted();
            throw explain(error, call, credentials);
          }
        }),
      );
    }

    return checksJson ? readJsonObject(read, options.onDelta) : read(options.onDelta);
  }

  function generateImage(
    { buildRequest, read }: ImageFormat,
    request: ImageRequest,
    signal?: AbortSignal,
  ): Promise<Image> {
    const { path, body } = buildRequest(request);
    return withCredentials(signal, async (credentials) => {
      const call = httpCall(path, credentials, signal, wellFormedJson(body));
      try {
        return read(await fetchJson(call));
      } catch (error) {
        signal?.throwIfAborted();
        throw explain(error, call, credentials);
      }
    });
  }

  async function withCredentials<Result>(
    signal: AbortSignal | undefined,
    send: (credentials: Record<string, string>) => Promise<Result>,
  ): Promise<Result> {
    const credentials = await definition.credentials(signal);
    try {
      return await send(credentials);
    } catch (error) {
      const isRefused =
        (error instanceof ModelError || error instanceof VendorError) && error.status === 401;
      if (!isRefused || !definition.replaceCredentials) {
        throw error;
      }
      return send(await definition.replaceCredentials(credentials, signal));
    }
  }

  async function listModels(signal?: AbortSignal): Promise<ModelList> {
    const limited = withListingTimeout(signal);
    try {
      const listed = await format.listModels((path) => callJson(path, limited));
      if (listed.length > 0) {
        return { models: directory.learn(listed), source: "live" };
      }
    } catch {
      signal?.throwIfAborted();
    }
    return { models: directory.catalog(), source: "catalog" };
  }

  async function lookUpModel(model: string, signal?: AbortSignal): Promise<void> {
    if (!directory.knows(model) && clock.now() >= (nextLookUpMs.get(model) ?? 0)) {
      await listModels(signal);
      nextLookUpMs.set(model, clock.now() + LOOK_UP_PAUSE_MS);
    }
    const runningTokens = await format.lookUpWindow?.(model, {
      getJson: (path) => callJson(path, withListingTimeout(signal)),
      postJson: (path, body) => callJson(path, signal, wellFormedJson(body)),
    });
    signal?.throwIfAborted();
    if (runningTokens) {
      directory.learnWindow(model, runningTokens);
    }
  }

  function callJson(path: string, signal?: AbortSignal, body?: string): Promise<unknown> {
    return withCredentials(signal, (credentials) =>
      fetchJson(httpCall(path, credentials, signal, body)),
    );
  }

  function httpCall(
    path: string,
    credentials: Record<string, string>,
    signal?: AbortSignal,
    body?: string | Buffer,
  ): HttpCall {
    const headers = {
      "user-agent": definition.userAgent ?? `pkwn/${VERSION}`,
      ...(body && { "content-type": "application/json" }),
      ...format.headers,
      ...credentials,
      ...ownHeaders,
    };
    const { dispatcher, onHeaders, stallTimeoutMs = DEFAULT_STALL_TIMEOUT_MS } = definition;
    return { url: urlOf(path), headers, body, signal, dispatcher, onHeaders, stallTimeoutMs };
  }

  function explain(error: unknown, call: HttpCall, credentials: Record<string, string>): unknown {
    const context = { requestBody: String(call.body ?? ""), nowMs: clock.now() };
    const secrets = { ...credentials, ...ownHeaders };
    if (error instanceof VendorError) {
      const failure = {
        ...context,
        status: error.status,
        headers: error.headers,
        body: error.body,
      };
      return toModelError(format.vendor, format.diagnose(failure), failure, secrets);
    }
    if (error instanceof DiagnosedError) {
      const failure = { ...context, headers: {}, body: undefined };
      return toModelError(format.vendor, error.diagnosis, failure, secrets);
    }
    return error;
  }

  return {
    backend,
    route,
    defaultModel,
    complete,
    listModels,
    lookUpModel,
    generateImage: images && ((request, signal) => generateImage(images, request, signal)),
    describeModel: (model) => directory.describe(model),
    droppedSampling: (model, sampling) =>
      refusedSampling(sampling, acceptedSampling(format, model, workarounds.of(model))),
    hasCacheExpired: (cacheKey) => pauses.hasExpired(cacheKey, format.hasHourCache ?? false),
  };
}

function withListingTimeout(signal?: AbortSignal): AbortSignal {
  const timeout = AbortSignal.timeout(LISTING_TIMEOUT_MS);
  return signal ? AbortSignal.any([signal, timeout]) : timeout;
}

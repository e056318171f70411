import { mkdirSync, rmSync } from "node:fs";
import type { Scheduler } from "@pkwn/cron";
import type { Notifier } from "@pkwn/notify";
import { createSupervisor } from "@pkwn/processes";
import { lazy } from "@pkwn/protocol/internal";
import { type SessionDefaults, Sessions, type SessionsOptions } from "@pkwn/sessions";
import { IN_MEMORY, SessionStore } from "@pkwn/store";
import { createLogins } from "../auth/create.ts";
import { PendingLogins } from "../auth/pending-logins.ts";
import { keylessEnvironment } from "../config/child-variables.ts";
import type { Config } from "../config/index.ts";
import { privateFolders } from "../config/load.ts";
import { openProxy } from "../config/proxy.ts";
import { Reloader } from "../config/reloader.ts";
import type { ConsoleFiles } from "../console/files.ts";
import { dailyCostGate } from "../cost/daily-limit.ts";
import { Devices } from "../devices/devices.ts";
import type { Watcher } from "../feed/watcher.ts";
import { RunTokens } from "../http/run-tokens.ts";
import { Backends } from "./backends.ts";
import { openContextSources } from "./context.ts";
import type { CoreServices } from "./core-services.ts";
import { createDrivers } from "./drivers.ts";
import { createEquip } from "./equipment.ts";
import { lazyMcp } from "./mcp.ts";
import { openNotifier } from "./notifier.ts";
import { openRelay, runsFolder } from "./relay.ts";
import { repositoryOf } from "./repository.ts";
import { startRetention } from "./retention.ts";
import { openScheduler } from "./scheduler.ts";
import type { ServicesOptions } from "./services-options.ts";
import { SessionMcpServers } from "./session-mcp.ts";
import { lazySnapshots } from "./snapshots.ts";
import { openTerminals } from "./terminals.ts";
import { lazyToolbox, toolboxInputs } from "./toolbox.ts";

/** The services passed to routes. A feature adds a field here, and a line in `createServices`. */
export interface Services extends CoreServices {
  pendingLogins: PendingLogins;
  notifier: Notifier;
  sessions: Sessions;
  devices: Devices;
  consoleFiles(): Promise<ConsoleFiles>;
  feedWatcher(): Promise<Watcher>;
  scheduler(): Scheduler;
  /** Sessions that never reach the disk. */
  ephemeralSessions(): Sessions;
}

/** Builds everything and starts nothing. */
export function createServices(given: ServicesOptions): Services {
  const { config, store, cleanup } = given;
  const reloader = new Reloader(config, given.env);
  // Only the logins get the backends' keys, so nothing else can pass one on to a child.
  const env = keylessEnvironment(given.env, config, reloader);
  const options = { ...given, env };
  const supervisor = createSupervisor({ ledger: store.processes });
  cleanup.add(() => supervisor.killAll());
  const proxy = lazy(() => openProxy(env));
  const toolbox = lazyToolbox(options, supervisor, reloader);
  const runTokens = new RunTokens((): Sessions => sessions);
  const relay = reloader.lazy(
    () => [toolboxInputs(options), config.agents, config.allowUnauthenticatedLoopback],
    () => openRelay({ ...options, supervisor, runTokens }),
  );
  const logins = createLogins({ ...options, keyEnv: given.env, relay, supervisor, proxy });
  const pendingLogins = new PendingLogins(logins);
  cleanup.add(() => pendingLogins.close());
  const backends = new Backends({ config, logins, proxy });
  const contextSources = reloader.lazy(
    () => toolboxInputs(options),
    () => openContextSources(core),
  );
  const stopping = new AbortController();
  cleanup.add(() => stopping.abort());
  const mcp = lazyMcp(options, reloader, () => ({ core, sessions }));
  const usageTables = [store.usage];
  const core: CoreServices = {
    ...options,
    relay,
    runTokens,
    supervisor,
    reloader,
    toolbox,
    contextSources,
    mcp,
    sessionMcp: new SessionMcpServers({ config, store, toolbox, stopping: stopping.signal }),
    stopping: stopping.signal,
    tasks: lazy(async () => (await import("./tasks.ts")).openTasks({ ...core, sessions })),
    terminals: reloader.lazy(
      () => config.terminals,
      () => openTerminals(core, { sessions, notifier }),
    ),
    logins,
    backends,
    requestGates: [dailyCostGate(config, store, usageTables)],
    proxy,
  };

  core.requestGates.push(async (request) =>
    request.isTask ? (await core.tasks()).gate(request) : undefined,
  );

  const notifier = openNotifier(core);
  const snapshots = lazySnapshots(core);
  const sessions = openSessions(core, { store, snapshots, autoResume: config.autoResume });
  const scheduler = lazy(() => openScheduler(core, sessions, notifier));
  const ephemeralSessions = lazy(() => {
    const memory = new SessionStore(IN_MEMORY);
    cleanup.add(() => memory.close());
    usageTables.push(memory.usage);
    return openSessions(core, { store: memory });
  });

  const consoleFiles = lazy(async () => {
    const { ConsoleFiles } = await import("../console/files.ts");
    return new ConsoleFiles(given.consoleFolder);
  });
  const feedWatcher = lazy(async () => {
    const { Watcher } = await import("../feed/watcher.ts");
    return new Watcher({ ...core, sessions });
  });
  const devices = new Devices({ store, notifier, log: given.log });

  return {
    ...core,
    pendingLogins,
    notifier,
    sessions,
    devices,
    consoleFiles,
    feedWatcher,
    scheduler,
    ephemeralSessions,
  };
}

/** Starts the background work. Only the daemon that holds the home's lock may call this. */
export async function startServices(services: Services): Promise<void> {
  for (const path of await services.supervisor.reap()) {
    services.log.warn(
      { path },
      "A command that a crash cut off left a file that git would obey. It was renamed",
    );
  }
  makePrivateFolders(services);
  services.reloader.onReload(() => makePrivateFolders(services));
  rmSync(runsFolder(services.config), { recursive: true, force: true });
  services.notifier.start();
  await services.sessions.start();
  if (services.store.tasks.hasWork()) {
    await services.tasks().catch((err) => services.log.error({ err }, "Tasks cannot start"));
  }
  await services.scheduler().start();
  startRetention(services, services.sessions, services.scheduler());
}

/**
 * A sandbox hides only existing paths, so a command could plant a symlink where a later login goes.
 */
function makePrivateFolders({ config, log }: CoreServices): void {
  for (const folder of privateFolders(config)) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (err) {
      log.warn({ err }, "A backend's homeDir cannot be made");
    }
  }
}

function openSessions(
  core: CoreServices,
  storage: Pick<SessionsOptions, "store" | "snapshots" | "autoResume">,
): Sessions {
  const { config, log, cleanup } = core;
  const sessions = new Sessions({
    ...storage,
    drivers: createDrivers(core, storage.store !== core.store),
    ...createEquip(core, storage.store),
    requestGates: core.requestGates,
    async onDeleted(id): Promise<void> {
      core.sessionMcp.forget(id);
      await (await core.toolbox()).forget(id);
    },
    repositoryOf: (folder) => repositoryOf(core.store, folder),
    ...sessionDefaults(config),
    onError: (err) => log.error({ err }, "A session failed"),
  });
  core.reloader.onReload(() => sessions.setDefaults(sessionDefaults(config)));
  cleanup.add(() => sessions.close());
  return sessions;
}

function sessionDefaults(config: Config): SessionDefaults {
  return {
    defaultTurnTimeoutMs: config.defaultTurnTimeoutMs,
    outageMs: config.maxTurnRetries === 0 ? 0 : config.outageMs,
    defaultFallback: config.fallback,
  };
}

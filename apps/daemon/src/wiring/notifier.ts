import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  execSender,
  fileSender,
  Notifier,
  pushSender,
  socketSender,
  telegramSender,
  webhookSender,
} from "@pkwn/notify";
import { createPrivateFile, expandPath, lazy } from "@pkwn/protocol/internal";
import { StorageError, writeWithReserve } from "@pkwn/store";
import { vapidKeys, vapidSubject } from "../devices/push-key.ts";
import { childEnvironment } from "./child-environment.ts";
import type { CoreServices } from "./core-services.ts";

const KEY_BYTES = 32;

/** Creates the key on first use. */
export function webhookMasterKey(home: string): string {
  const path = join(home, "webhook-key");
  if (!existsSync(path)) {
    const key = randomBytes(KEY_BYTES).toString("base64url");
    writeWithReserve(path, () => createPrivateFile(path, `${key}\n`));
  }
  const key = readFileSync(path, "utf8").trim();
  if (key === "") {
    // Anyone could sign with an empty key.
    const message = `${path} is empty. Restore it from a backup, or delete it and give receivers their new secrets.`;
    throw new StorageError("storage_damaged", message);
  }
  return key;
}

/**
 * Open this before the sessions, so that it closes after them and reports the turns that shutdown
 * ends.
 */
export function openNotifier(core: CoreServices): Notifier {
  const { config, env, log, store, supervisor, proxy: dispatcher, cleanup } = core;
  const telegram = core.reloader.lazy(
    () => config.telegram,
    () =>
      telegramSender({
        botToken: config.telegram.botToken,
        apiRoot: config.telegram.apiRoot,
        titleOf: (id) => store.sessions.get(id)?.title,
        diffOf: async (id) => (await core.tasks()).diff(id),
        dispatcher,
      }),
  );
  const notifier = new Notifier({
    store,
    senders: {
      file: fileSender,
      get telegram() {
        return telegram();
      },
      socket: socketSender,
      push: pushSender({
        store,
        vapid: () => ({ ...vapidKeys(config.home), subject: vapidSubject(config.publicUrl) }),
        dispatcher,
      }),
      exec: execSender({
        supervisor,
        env: () => childEnvironment(env),
        searchPath: env.PATH ?? "",
        cwd: expandPath("~", env),
      }),
      webhook: webhookSender({ masterKey: lazy(() => webhookMasterKey(config.home)), dispatcher }),
    },
    onError: (err) => log.error({ err }, "The outbox failed"),
  });
  cleanup.add(() => notifier.close());
  return notifier;
}

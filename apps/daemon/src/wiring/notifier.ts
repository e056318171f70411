import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  execSender,
  fileSender,
  Notifier,
  socketSender,
  telegramSender,
  webhookSender,
} from "@pkwn/notify";
import { createPrivateFile, expandPath } from "@pkwn/protocol/internal";
import { lazy } from "../lazy.ts";
import { childEnvironment } from "./child-environment.ts";
import type { Basics } from "./services.ts";

const KEY_BYTES = 32;

/** Made at its first use. */
export function webhookMasterKey(home: string): string {
  const path = join(home, "webhook-key");
  createPrivateFile(path, `${randomBytes(KEY_BYTES).toString("base64url")}\n`);
  return readFileSync(path, "utf8").trim();
}

/** Open it before the sessions, so that it outlasts them and tells of the turns that a stop ends. */
export function openNotifier(basics: Basics): Notifier {
  const { config, env, log, store, supervisor, proxy: dispatcher, cleanup } = basics;
  const notifier = new Notifier({
    store,
    senders: {
      file: fileSender,
      telegram: telegramSender({
        botToken: config.telegram.botToken,
        apiRoot: config.telegram.apiRoot,
        titleOf: (id) => store.sessions.get(id)?.title,
        dispatcher,
      }),
      socket: socketSender,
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

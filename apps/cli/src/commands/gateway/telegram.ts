import { rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Config, loadConfig, openProxy } from "@pkwn/daemon/config";
import { ConflictError, InputError } from "@pkwn/protocol";
import { replacePrivateFile } from "@pkwn/protocol/internal";
import { tryLock } from "@pkwn/store";
import { type GatewayStatus, runGateway, type TelegramSettings } from "@pkwn/telegram";
import { absoluteFolder } from "../../arguments.ts";
import { locateDaemon } from "../../connect.ts";
import { note } from "../../output/streams.ts";
import { onStopSignal } from "../../signals.ts";
import { revivingAfterCrash } from "./revive.ts";
import { describeStatus, statusPath } from "./status-file.ts";

/** Runs the gateway in this process, until a signal stops it. */
export async function serveTelegram({ deleteWebhook }: { deleteWebhook?: boolean }): Promise<void> {
  const config = loadConfig(process.env);
  const settings = settingsOf(config);
  const dispatcher = await openProxy(process.env);
  const daemon = revivingAfterCrash(locateDaemon(), config.home);
  await daemon(true);

  const lock = tryLock(join(config.home, "telegram.lock"));
  if (!lock) {
    throw new ConflictError(
      "gateway_running",
      "A Telegram gateway is already running for this home. `pkwn gateway status --json` gives its pid.",
    );
  }
  const stopping = new AbortController();
  onStopSignal(() => stopping.abort());
  if (settings.allowedChatIds.length === 0) {
    note("No chat is allowed yet. Write to the bot, and add the id it tells you to the config.");
  }
  try {
    await runGateway({
      settings,
      daemon,
      deleteWebhook,
      dispatcher,
      statePath: join(config.home, "telegram-bindings.json"),
      userHome: homedir(),
      path: process.env.PATH,
      signal: stopping.signal,
      log: note,
      onStatus: statusReporter(),
    });
  } finally {
    rmSync(statusPath(process.env), { force: true });
    lock.release();
    await dispatcher?.destroy();
  }
}

function settingsOf({ telegram }: Config): TelegramSettings {
  const { botToken, cwd = absoluteFolder(".") } = telegram;
  if (botToken === undefined) {
    throw new InputError(
      "telegram_token_missing",
      "Telegram needs a bot token. Get one from @BotFather, and set telegram.botToken or PKWN_TELEGRAM_BOT_TOKEN.",
    );
  }
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(
      "cwd_not_found",
      `The folder ${cwd} does not exist. Create it, or change telegram.cwd.`,
    );
  }
  return { ...telegram, botToken, cwd };
}

function statusReporter(): (status: GatewayStatus) => void {
  let reported: string | undefined;
  return (status) => {
    const line = describeStatus(status);
    if (line !== reported) {
      reported = line;
      replacePrivateFile(statusPath(process.env), JSON.stringify({ pid: process.pid, ...status }));
      note(line);
    }
  };
}

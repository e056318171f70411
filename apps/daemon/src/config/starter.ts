import { createPrivateFile } from "@pkwn/protocol/internal";
import { ensureHome } from "./home.ts";
import { type Config, configPath } from "./load.ts";
import { Settings } from "./schema.ts";

/** Writes the commonest settings, at their defaults. A config that is there already is left alone. */
export function writeStarterConfig({ home }: Pick<Config, "home">): {
  path: string;
  created: boolean;
} {
  const { port, bindHost, fallback, autoResume } = Settings.parse({});
  const starter = { port, bindHost, fallback, autoResume, backends: {} };
  const path = configPath(home);
  ensureHome(home);
  return { path, created: createPrivateFile(path, `${JSON.stringify(starter, null, 2)}\n`) };
}
